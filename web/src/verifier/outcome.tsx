// How an answer is shown, wherever it comes from.
import { CircleAlert, CircleCheck, CircleDashed, CircleEqual, CircleHelp, CircleX, LoaderCircle } from "lucide-preact";
import type { Answer, Progress, Trace } from "../library";
import type { Document } from "../workspace/document";

const ICONS = { holds: CircleCheck, fails: CircleX, value: CircleEqual, unknown: CircleHelp, error: CircleAlert };

/** The class for its colour. A verdict that the file expects is green. */
export function toneOf({ verdict, is_unwanted: isUnwanted }: Answer): string {
  return verdict === "holds" || verdict === "fails" ? (isUnwanted ? "fails" : "holds") : verdict;
}

export function Mark({ answer, isWaiting }: { answer?: Answer; isWaiting: boolean }) {
  if (isWaiting) return <LoaderCircle size={18} class="mark spin value" role="img" aria-label="running" />;
  if (!answer) return <CircleDashed size={18} class="mark dim" role="img" aria-label="not checked" />;
  const Icon = ICONS[answer.verdict];
  return <Icon size={18} class={`mark ${toneOf(answer)}`} role="img" aria-label={answer.verdict} />;
}

export function digits(number: number | null): string {
  return number === null ? "?" : String(Number(number.toPrecision(4)));
}

export function duration(seconds: number): string {
  return seconds < 1 ? `${Math.ceil(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
}

export function progressWords(progress?: Progress): string {
  if (!progress) return "checking…";
  const { seconds, states, bytes, estimate } = progress;
  if (estimate)
    return `${digits(estimate.value)} after ${estimate.runs.toLocaleString("en")} runs, ${duration(seconds)}`;
  return `${states.toLocaleString("en")} states, ${Math.ceil(bytes / 1e6)} MB, ${duration(seconds)}`;
}

/** At the step that explains it: where its loop begins, or else its end. */
export function openTrace(document: Document, trace: Trace, title: string, settings: [string, string][]) {
  document.simulate({ trace, title, row: trace.loop ?? trace.times.length - 1, settings });
}
