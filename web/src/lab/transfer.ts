// Traces from and to other files.
import { call } from "../server";
import { download } from "../ui/download";
import { choose, toast } from "../ui/overlays";
import type { Bench } from "./bench";
import type { Sketch } from "./sketch";

/** A trace with more changes would make each edit of the file of traces slow. */
const MOST_CHANGES = 50_000;

export async function exportTraces(bench: Bench, traces: Sketch[], format: "csv" | "json") {
  const text = await call<string>("lab.export", [{ ...bench.project.params(), tick: null }, traces, format === "csv"]);
  download(`${traces.length === 1 ? traces[0]!.id : "traces"}.${format}`, text);
}

export async function importTraces(bench: Bench, file: File) {
  const found = await call<{ traces: Sketch[]; skipped: string[]; dropped: string[] }>("lab.import", [
    { ...bench.project.params(), tick: null },
    file.name,
    await file.text(),
  ]);
  const [all, shown] = [[...(bench.traces.peek() ?? [])], bench.sketch.peek()?.requirements ?? []];
  let [selected, log] = [bench.selected.peek(), null as Sketch | null];
  const remarks = [];
  for (const one of found.traces) {
    const trace = { ...one, requirements: one.requirements.length > 0 ? one.requirements : shown };
    if (trace.signals.reduce((sum, { changes }) => sum + changes.length, 0) > MOST_CHANGES) {
      remarks.push(
        log
          ? `${trace.id} is left out, since only one long log is shown at a time.`
          : `${trace.id} is long, so it is shown but not kept.`,
      );
      log ??= trace;
      continue;
    }
    const clash = all.findIndex(({ id }) => id === trace.id);
    const choice =
      clash < 0
        ? "Keep both"
        : await choose(`Replace ${trace.id}?`, "There is already a trace of this name.", ["Keep both", "Replace"]);
    if (!choice) return;
    for (let number = 2; choice === "Keep both" && all.some(({ id }) => id === trace.id); number++)
      trace.id = `${one.id} (${number})`;
    all[(selected = choice === "Replace" ? clash : all.length)] = trace;
  }
  if (found.traces.some((one) => one.id !== log?.id)) bench.store(all);
  [bench.selected.value, bench.log.value] = [selected, log];
  if (found.skipped.length > 0) remarks.push(`Skipped, as linked to other requirements: ${found.skipped.join(", ")}.`);
  if (found.dropped.length > 0) remarks.push(`Left out, as not numbers throughout: ${found.dropped.join(", ")}.`);
  if (remarks.length > 0) toast(remarks.join("\n"));
}
