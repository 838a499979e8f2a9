// The trace lab: paint the variables, and see the requirements follow.
import "./lab.css";
import { Copy, Download, Eraser, Palette, Plus, Trash2, Upload } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { call } from "../server";
import { Button } from "../ui/Button";
import { complain, menu } from "../ui/overlays";
import { valueAt } from "../waves/painting";
import { ColumnRow } from "../waves/TraceWaves";
import { Axis, Waves } from "../waves/Waves";
import type { Document } from "../workspace/document";
import { Bench, type Judgement } from "./bench";
import { RequirementRow, VariableRow } from "./rows";
import { type Sketch, TIME, blank } from "./sketch";
import { exportTraces, importTraces } from "./transfer";

const LONGEST = 100_000_000;

function TraceBar({ bench, sketch, traces }: { bench: Bench; sketch: Sketch; traces: Sketch[] }) {
  const [picker, isLog] = [useRef<HTMLInputElement>(null), bench.log.value !== null];
  const saved = useMemo(() => new Set(bench.saved.value.map((one) => JSON.stringify(one))), [bench.saved.value]);
  const text = (part: "id" | "description", label: string) => (
    <input
      class={part === "id" ? "" : "fill"}
      aria-label={label}
      placeholder={label}
      value={sketch[part]}
      onInput={({ currentTarget: { value } }) => bench.update((now) => ({ ...now, [part]: value }), part)}
    />
  );
  const exports = [
    { label: "This trace as CSV", action: () => void exportTraces(bench, [sketch], "csv").catch(complain) },
    { label: "This trace as JSON", action: () => void exportTraces(bench, [sketch], "json").catch(complain) },
    { label: "All traces as JSON", action: () => void exportTraces(bench, traces, "json").catch(complain) },
  ];
  const pick = (input: HTMLInputElement) => {
    if (input.files?.[0]) importTraces(bench, input.files[0]).catch(complain);
    input.value = "";
  };
  return (
    <div class="toolbar">
      <select
        aria-label="Trace"
        value={isLog ? -1 : traces.indexOf(sketch)}
        onChange={(event) => ([bench.selected.value, bench.log.value] = [Number(event.currentTarget.value), null])}
      >
        {traces.map((one, at) => (
          <option value={at}>{one.id + (saved.has(JSON.stringify(one)) ? "" : " (unsaved)")}</option>
        ))}
        {isLog && <option value={-1}>{sketch.id} (not kept)</option>}
      </select>
      {text("id", "Name")}
      {text("description", "Description")}
      <select
        aria-label="Expected verdict"
        value={sketch.expect ?? ""}
        onChange={({ currentTarget: { value } }) =>
          bench.update((now) => ({ ...now, expect: (value || undefined) as Sketch["expect"] }))
        }
      >
        <option value="">no expectation</option>
        <option value="holds">should hold</option>
        <option value="fails">should fail</option>
      </select>
      <Button
        label="New trace"
        icon={Plus}
        isCompact
        onClick={() => bench.add(blank("Trace 1", sketch.requirements))}
      />
      <Button label="Copy the trace" icon={Copy} isCompact disabled={isLog} onClick={() => bench.add(sketch)} />
      <Button
        label="Delete the trace"
        icon={Trash2}
        isCompact
        disabled={isLog || traces.length < 2}
        onClick={() => bench.store(traces.filter((one) => one !== sketch))}
      />
      <Button label="Import" icon={Upload} kind="quiet" onClick={() => picker.current?.click()} />
      <Button label="Export" icon={Download} kind="quiet" onClick={(event) => menu(event, exports)} />
      <input
        ref={picker}
        type="file"
        accept=".csv,.json,.tsv,.txt"
        hidden
        onChange={(event) => pick(event.currentTarget)}
      />
    </div>
  );
}

/** Why the step that was clicked is red, or else why the first requirement fails. */
function Why({ bench, asked }: { bench: Bench; asked?: [position: number, step: number] }) {
  const [{ all, sketch }, [told, setTold]] = [
    bench.judged.value,
    useState<{ about: Judgement; step: number; lines: string[] }>(),
  ];
  const clicked = all.find(({ position }) => position === asked?.[0]);
  const step =
    asked && clicked?.values && asked[1] < sketch!.length && valueAt(clicked.values.changes, asked[1]) === false
      ? asked[1]
      : undefined;
  useEffect(() => {
    if (!clicked || step === undefined) return;
    call<string[]>("lab.explain", [bench.params(), sketch, clicked.position, step]).then(
      (lines) => setTold({ about: clicked, step, lines }),
      complain,
    );
  }, [bench, clicked, sketch, step]);
  const shown = clicked ?? all.find(({ verdict }) => verdict === "fails") ?? all[0];
  if (!shown?.verdict) return null;
  const isOfStep = told?.about === shown && told.step === step;
  const part = bench.project.reading.value === "past" ? `up to step ${step}` : `from step ${step} on`;
  return (
    <section class="why panel scroll" aria-label="Why">
      <b class={isOfStep ? "fails" : shown.verdict}>
        {bench.project.requirements[shown.position]?.id}{" "}
        {isOfStep ? `fails on the trace ${part}` : `${shown.verdict} on the whole trace`}
      </b>
      {sketch?.expect && sketch.expect !== shown.verdict && (
        <b class="warning">, which is not what this trace expects</b>
      )}
      <pre>{(isOfStep ? told.lines : shown.explanation).join("\n")}</pre>
      {shown.notes.map((note) => (
        <p class="dim">Note: {note}</p>
      ))}
    </section>
  );
}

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
          {[...derived.values()].map((column) => (
            <ColumnRow key={column.name} axis={axis} length={sketch.length} column={column} />
          ))}
          {all.map((judgement) => (
            <RequirementRow
              key={judgement.position}
              {...shared}
              judgement={judgement}
              isColoured={isColoured}
              onAsk={(step) => setAsked([judgement.position, step])}
            />
          ))}
          {all.length === 0 && (
            <p class="empty">Show a requirement, and then click or drag on the rows of its variables.</p>
          )}
        </Waves>
        {!failure && <Why bench={bench} asked={asked} />}
      </div>
    </>
  );
}
