// Why the other transitions of one process or instance are not enabled.
import { useMemo } from "preact/hooks";
import { Place } from "./Notices";
import type { Simulation } from "./simulation";

export function WhyNot({ simulation }: { simulation: Simulation }) {
  const { explained, pointed, outlook, cast } = simulation;
  const disabled = [...(outlook.value?.disabled ?? [])].sort((one, other) => +other.is_near - +one.is_near);
  const members = useMemo(() => cast.value?.members.map((name) => <option>{name}</option>), [cast.value]);
  const nothing = members?.length ? "Nothing is held back here." : "The transitions of this model are not explained.";
  return (
    <section class="column fill panel" aria-label="Why not">
      <header class="row">
        <h2 class="heading">Why not</h2>
        <select
          class="fill"
          aria-label="Explained process"
          value={explained.value}
          onChange={({ currentTarget }) => ((explained.value = currentTarget.value), simulation.look())}
        >
          {members}
        </select>
      </header>
      <ul class="reasons scroll fill">
        {disabled.map(({ arrow, edge, is_near, reasons, place }) => (
          <li
            class={is_near ? "" : "dim"}
            onPointerEnter={() => (pointed.value = edge ?? undefined)}
            onPointerLeave={() => (pointed.value = undefined)}
          >
            <div class="row">
              <b class="fill cut">{arrow}</b>
              <Place located={place} />
            </div>
            {reasons.map((reason) => (
              <p>{reason}</p>
            ))}
          </li>
        ))}
        {outlook.value && !outlook.value.fault && !disabled.length && <li class="dim">{nothing}</li>}
      </ul>
    </section>
  );
}
