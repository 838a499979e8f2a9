// Chooses, names, imports and exports the traces of the lab.
import { Copy, Download, Plus, Trash2, Upload } from "lucide-preact";
import { useMemo, useRef } from "preact/hooks";
import { Button } from "../ui/Button";
import { complain, menu } from "../ui/overlays";
import type { Bench } from "./bench";
import { type Sketch, blank } from "./sketch";
import { exportTraces, importTraces } from "./transfer";

export function TraceBar({ bench, sketch, traces }: { bench: Bench; sketch: Sketch; traces: Sketch[] }) {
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
