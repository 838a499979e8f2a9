// The steps that can come next, and a form for one that is not listed.
import { useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { kindOf } from "./kinds";
import type { Cast, Option } from "./messages";
import { Place } from "./Notices";
import { ListBox } from "./Rows";
import type { Simulation } from "./simulation";
import { assignments, tell } from "./traces";

type Given = Record<string, string | undefined>;

function linesOf(option: Option, namesCycles: boolean): [string, string] {
  if ("action" in option) return [tell(option.action.participants, namesCycles), option.window];
  return [assignments(option.changes) || "Nothing changes", assignments(option.inputs)];
}

/** A field that is left out is an event that is absent, or a value that is drawn. */
function Fields({
  fields,
  areEvents,
  given,
  onChange,
}: Pick<Cast, "fields"> & { areEvents: boolean; given: Given; onChange: (given: Given) => void }) {
  return (
    <details class="fields scroll">
      <summary>{areEvents ? "Inputs and arguments" : "Choose values"}</summary>
      {fields.map(({ name, hint, values }) => {
        const set = (value?: string) => onChange({ ...given, [name]: value });
        const type = ({ currentTarget }: { currentTarget: { value: string } }) => set(currentTarget.value || undefined);
        return (
          <label class="row">
            <span class="fill cut">{name}</span>
            {!hint ? (
              <input
                type="checkbox"
                checked={name in given && given[name] === ""}
                onChange={({ currentTarget }) => set(currentTarget.checked ? "" : undefined)}
              />
            ) : values.length ? (
              <select aria-label={name} value={given[name] ?? ""} onChange={type}>
                <option value="">any</option>
                {values.map((value) => (
                  <option>{value}</option>
                ))}
              </select>
            ) : (
              <input placeholder={hint} value={given[name] ?? ""} onInput={type} />
            )}
          </label>
        );
      })}
    </details>
  );
}

export function Options({ simulation }: { simulation: Simulation }) {
  const [outlook, kind, selected] = [simulation.outlook.value, kindOf(simulation.document), simulation.selected.value];
  const [[delay, setDelay], [given, setGiven]] = [useState(""), useState<Given>({})];
  const [options, fields] = [outlook?.options ?? [], simulation.cast.value?.fields ?? []];
  const values = fields.flatMap(({ name }): [string, string][] =>
    given[name] === undefined ? [] : [[name, given[name]]],
  );
  const hasDelay = kind === "charts" || (kind === "automata" && !simulation.isSymbolic.value);
  // The option of a circuit has all its values already.
  const stepOf = (option: number) => ({
    option,
    delay: (hasDelay && delay.trim()) || undefined,
    values: kind === "charts" ? values : [],
  });
  const clear = (isDone: unknown) => isDone && (setDelay(""), setGiven({}));
  const take = (option: number) => void simulation.take(stepOf(option)).then(clear);
  const headings = new Set(options.map((one) => "action" in one && one.action.participants[0]?.sync));
  const line = (position: number) => {
    const [what, when] = linesOf(options[position]!, headings.size > 1);
    return (
      <span class="column fill" title={what}>
        <span class="cut">{what}</span>
        <small class="cut dim">{when}</small>
      </span>
    );
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (kind === "circuit" && values.length) void simulation.take({ option: 0, values }).then(clear);
    else take(selected ?? 0);
  };
  const picked = options[selected ?? 0];
  if (simulation.isReadOnly.value) return <p class="empty">Restart to take steps of your own.</p>;
  return (
    <section class="column fill panel">
      <header class="row">
        <h2 class="heading fill">
          {kind === "circuit" ? "Some next steps" : kind === "charts" ? "Next cycle" : "Enabled transitions"}
        </h2>
      </header>
      {!!outlook?.ending.length && (
        <div class="ending scroll" role="alert">
          <strong class="fails">{outlook.fault ? "Run-time error" : "Deadlock"}</strong>{" "}
          {outlook.fault && <Place located={outlook.fault} />}
          {outlook.ending.map((text) => (
            <pre>{text}</pre>
          ))}
        </div>
      )}
      <ListBox
        label="Enabled transitions"
        count={options.length}
        height={40}
        current={selected}
        onSelect={(option) => simulation.select(stepOf(option), kind === "charts")}
        onTake={take}
      >
        {line}
      </ListBox>
      <form class="column" onSubmit={submit}>
        {fields.length > 0 && (
          <Fields fields={fields} areEvents={kind === "charts"} given={given} onChange={setGiven} />
        )}
        <div class="row">
          {hasDelay && (
            <label class="row fill">
              <span class="dim">{kind === "charts" ? "Elapsed ms" : "Delay"}</span>
              <input
                class="fill"
                placeholder={picked && "delay" in picked ? `${picked.delay}` : ""}
                value={delay}
                onInput={({ currentTarget }) => setDelay(currentTarget.value)}
              />
            </label>
          )}
          {kind === "automata" && hasDelay && (
            <Button label="Wait" disabled={!delay.trim()} onClick={() => simulation.wait(delay).then(clear)} />
          )}
          {kind === "circuit" && (
            <Button label="Start with these" disabled={!values.length} onClick={() => simulation.restart(values)} />
          )}
          <Button label="Take" kind="primary" submits disabled={!options.length} />
        </div>
      </form>
    </section>
  );
}
