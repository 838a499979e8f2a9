// All of an answer, or what the runs so far suggest.
import { FlaskConical } from "lucide-preact";
import { generateTest } from "../charts/generate";
import { Button } from "../ui/Button";
import { askText, complain } from "../ui/overlays";
import { TraceWaves } from "../waves/TraceWaves";
import type { Document } from "../workspace/document";
import { ProblemList } from "../workspace/ProblemList";
import { create } from "../workspace/workspace";
import { traceFolder } from "./checks";
import { duration, progressWords, toneOf } from "./outcome";
import { HistogramPlot, IntervalBar, Trajectories } from "./plots";
import type { QueryState } from "./QueryRow";

async function keepAsTest(document: Document, scenario: string) {
  const typed = await askText("Keep the trace as a test", "Name", "Counterexample", "Save");
  const path = typed && `${traceFolder(document)}/${typed.replace(/\.get$/, "").replaceAll(/[\\/]/g, "_")}.get`;
  if (path && (await create(path, scenario))) await generateTest(document, path);
}

export function Report({ document, result, isStale, waiting }: QueryState) {
  if (waiting) {
    const estimate = waiting.progress?.estimate;
    return (
      <div class="report" role="status">
        <h2 class="dim">{progressWords(waiting.progress)}</h2>
        {estimate && <IntervalBar value={estimate.value} interval={estimate.interval} />}
        {estimate?.histogram && <HistogramPlot histogram={estimate.histogram} />}
      </div>
    );
  }
  if (!result) return null;
  const { answer, scenario } = result;
  const { states, runs, seconds } = answer.stats;
  const effort = [runs ? `${runs.toLocaleString("en")} runs` : states > 0 && `${states.toLocaleString("en")} states`];
  const lines = [...(answer.readings?.length === 1 ? [] : (answer.readings ?? [])), ...(answer.explanation ?? [])];
  return (
    <div class={`report ${isStale ? "stale" : ""}`} role="status">
      {isStale && <p class="warning">The model has changed since this answer. Check again.</p>}
      <h2 class={`wording ${toneOf(answer)}`}>{answer.wording}</h2>
      {[...lines, ...(answer.trace?.ending ?? [])].map((line) => (
        <p>{line}</p>
      ))}
      {answer.notes?.map((note) => (
        <p class="warning">Note: {note}</p>
      ))}
      {answer.fault && <ProblemList problems={[answer.fault]} />}
      {answer.interval && typeof answer.value === "number" && (
        <IntervalBar value={answer.value} interval={answer.interval} />
      )}
      {answer.histogram && <HistogramPlot histogram={answer.histogram} />}
      {answer.curves && <Trajectories curves={answer.curves} />}
      {answer.trace && document.language !== "automata" && document.language !== "timed" && (
        <TraceWaves trace={answer.trace} />
      )}
      {scenario && (
        <div>
          <Button
            label="Keep as a test…"
            icon={FlaskConical}
            onClick={() => keepAsTest(document, scenario).catch(complain)}
          />
        </div>
      )}
      <p class="dim">{[...effort, duration(seconds)].filter(Boolean).join(", ")}</p>
    </div>
  );
}
