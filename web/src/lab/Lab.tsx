// The trace lab: paint the variables, and see the requirements follow.
import "./lab.css";
import { Eraser, Palette } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { ColumnRow } from "../waves/TraceWaves";
import { Axis, Waves } from "../waves/Waves";
import type { Document } from "../workspace/document";
import { Bench } from "./bench";
import { RequirementRow, VariableRow } from "./rows";
import { TIME } from "./sketch";
import { TraceBar } from "./TraceBar";
import { Why } from "./Why";

const LONGEST = 100_000_000;
/** More derived rows go below the requirements, which they would push out of view. */
const FEW = 5;

export function Lab({ document }: { document: Document }) {
  const [bench, axis] = [Bench.of(document), useMemo(() => new Axis(), [])];
  const [[isColoured, setColoured], [asked, setAsked]] = [useState(true), useState<[number, number]>()];
  const [{ project }, sketch, traces, judged] = [bench, bench.sketch.value, bench.traces.value, bench.judged.value];
  if (!sketch || !traces) return <p class="empty">{bench.file} is not read as a file of traces.</p>;
  const failure = project.failure.value || bench.failure.value;
  const all = failure ? [] : judged.all;
  const inputs = new Map(all.flatMap((one) => one.inputs));
  const derived = new Map(all.flatMap((one) => one.derived.map((column) => [column.name, column] as const)));
  const hidden = project.requirements.filter(
    ({ id, kind }) => kind === "sentence" && !sketch.requirements.includes(id),
  );
  const link = (select: HTMLSelectElement) => {
    const ids = select.selectedIndex === 1 ? hidden.map(({ id }) => id) : [select.value];
    bench.update((now) => ({ ...now, requirements: [...now.requirements, ...ids] }));
    select.selectedIndex = 0;
  };
  const resize = (steps: number) =>
    steps >= 1 && bench.update((now) => ({ ...now, length: Math.min(Math.floor(steps), LONGEST) }));
  const stamps = inputs.has(TIME) ? undefined : sketch.signals.find(({ name }) => name === TIME);
  const gone = sketch.requirements.filter((id) => project.overview.value?.requirements.every((one) => one.id !== id));
  const unlink = () =>
    bench.update((now) => ({ ...now, requirements: now.requirements.filter((id) => !gone.includes(id)) }));
  const shared = { bench, axis, sketch };
  const derivedRows = [...derived.values()].map((column) => (
    <ColumnRow key={column.name} axis={axis} length={sketch.length} column={column} />
  ));
  return (
    <>
      <TraceBar bench={bench} sketch={sketch} traces={traces} />
      <div class="toolbar">
        <select
          class="adder"
          aria-label="Show a requirement"
          disabled={hidden.length === 0}
          onChange={(event) => link(event.currentTarget)}
        >
          <option>Show a requirement…</option>
          <option>all</option>
          {hidden.map(({ id, text }) => (
            <option value={id}>
              {id}: {text.slice(0, 90)}
            </option>
          ))}
        </select>
        {(["future", "past"] as const).map((reading) => (
          <Button
            label={reading === "past" ? "Past" : "Future"}
            kind="quiet"
            pressed={project.reading.value === reading}
            onClick={() => (project.reading.value = reading)}
          />
        ))}
        <span class="fill dim cut">
          {project.reading.value === "past"
            ? "Each step has the verdict up to there."
            : "Each step has the verdict from there on."}
        </span>
        <label class="row dim">
          Steps
          <input
            type="number"
            class="number"
            min={1}
            value={sketch.length}
            onChange={(event) => resize(event.currentTarget.valueAsNumber)}
          />
        </label>
        <label class="row dim">
          of
          <input
            class="number"
            aria-label="Length of a step"
            placeholder={stamps ? "its stamps" : "1 unit"}
            value={sketch.tick ?? ""}
            onChange={({ currentTarget: { value } }) =>
              bench.update((now) => ({ ...now, tick: value.trim() || undefined }))
            }
          />
        </label>
        <Button
          label="Clear"
          icon={Eraser}
          kind="quiet"
          onClick={() =>
            bench.update((now) => ({
              ...now,
              signals: now.signals.map((one) => (one.name === TIME ? one : { ...one, changes: [] })),
            }))
          }
        />
        <Button
          label="Colour by verdict"
          icon={Palette}
          isCompact
          pressed={isColoured}
          onClick={() => setColoured(!isColoured)}
        />
      </div>
      {failure && (
        <p class="banner" role="alert">
          {failure}
        </p>
      )}
      {gone.length > 0 && (
        <p class="banner">
          This trace is linked to {gone.join(", ")}, which the project no longer has.{" "}
          <Button label="Unlink" onClick={unlink} />
        </p>
      )}
      <div class="lab column fill" aria-busy={judged.sketch !== sketch}>
        <Waves axis={axis} length={sketch.length}>
          {stamps && !sketch.tick && (
            <ColumnRow axis={axis} length={sketch.length} column={{ ...stamps, kind: "define" }} />
          )}
          {[...inputs].map(([name, isBoolean]) => (
            <VariableRow key={name} {...shared} name={name} isBoolean={isBoolean} />
          ))}
          {derived.size <= FEW && derivedRows}
          {all.map((judgement) => (
            <RequirementRow
              key={judgement.position}
              {...shared}
              judgement={judgement}
              isColoured={isColoured}
              onAsk={(step) => setAsked([judgement.position, step])}
            />
          ))}
          {derived.size > FEW && derivedRows}
          {all.length === 0 && (
            <p class="empty">Show a requirement, and then click or drag on the rows of its variables.</p>
          )}
        </Waves>
        {!failure && <Why bench={bench} asked={asked} />}
      </div>
    </>
  );
}
