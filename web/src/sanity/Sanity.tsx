// The checks that need no query, and what they find.
import "../verifier/verifier.css";
import "./sanity.css";
import { Footprints, Play, Square } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Trace } from "../library";
import { Button } from "../ui/Button";
import { complain } from "../ui/overlays";
import { Split } from "../ui/Split";
import { Mark, openTrace, toneOf } from "../verifier/outcome";
import type { Document } from "../workspace/document";
import { ProblemList } from "../workspace/ProblemList";
import { type Check, Lint } from "./lint";
import { SpecEditor } from "./SpecEditor";

const USUAL_SECONDS = 10;
const WORST_FIRST = ["fails", "error", "unknown", undefined, "value", "holds"];

function CheckRow({ check, lint, document }: { check: Check; lint: Lint; document: Document }) {
  const { title, answer, findings, illustrations } = check;
  const colon = title.indexOf(": ");
  const trace = (label: string, shown: Trace, about: string) => (
    <Button
      label={label}
      icon={Footprints}
      onClick={() => openTrace(document, shown, about, answer?.settings ?? check.settings)}
    />
  );
  return (
    <li class={`check ${lint.isStale.value ? "stale" : ""}`}>
      <div class="answer">
        <Mark answer={answer} isWaiting={!answer && lint.running.value !== null} />
        <div class="column fill">
          <span>
            <code>{title.slice(0, Math.max(colon, 0))}</code> <span class="dim">{title.slice(colon + 1)}</span>
          </span>
          {answer && answer.wording !== "holds" && <span class={`wording ${toneOf(answer)}`}>{answer.wording}</span>}
          {answer?.notes?.map((note) => (
            <span class="dim">Note: {note}</span>
          ))}
        </div>
        {answer?.trace && trace("Trace", answer.trace, findings[0]?.message ?? title)}
        {illustrations.map(([about, shown], at) => trace(`Trace ${at + 1}`, shown, about))}
      </div>
      <ProblemList problems={[...findings, ...(answer?.fault ? [answer.fault] : [])]} />
    </li>
  );
}

export function Sanity({ document }: { document: Document }) {
  const lint = useMemo(() => new Lint(document), [document]);
  const [seconds, setSeconds] = useState(USUAL_SECONDS);
  useEffect(() => () => lint.stop(), [lint]);
  const [checks, isRunning] = [lint.checks.value, lint.running.value !== null];
  const rank = ({ answer }: Check) => (isRunning ? 0 : WORST_FIRST.indexOf(answer?.verdict));
  const count = (verdict: string) => checks.filter(({ answer }) => answer?.verdict === verdict).length;
  const open = checks.length - count("holds") - count("fails");
  const results = (
    <>
      <div class="toolbar">
        {isRunning ? (
          <Button label="Stop" icon={Square} onClick={() => lint.stop()} />
        ) : (
          <Button label="Run the checks" icon={Play} kind="primary" onClick={() => lint.run(seconds).catch(complain)} />
        )}
        <span class="fill cut tally" role="status">
          {checks.length > 0 && `${count("holds")} hold, ${count("fails")} fail${open > 0 ? `, ${open} open` : ""}`}
          {checks.length > 0 && lint.isStale.value && (
            <span class="warning"> · stale: the model has changed since</span>
          )}
        </span>
        <label class="row dim">
          Search for at most
          <input
            type="number"
            class="seconds"
            min={1}
            value={seconds}
            onChange={(event) =>
              setSeconds(Math.min(Math.max(event.currentTarget.valueAsNumber || USUAL_SECONDS, 1), 1e6))
            }
          />
          s
        </label>
      </div>
      {lint.errors.value.length > 0 && (
        <div class="obstacles scroll" role="alert">
          <ProblemList problems={lint.errors.value} />
        </div>
      )}
      <ul class="answers scroll fill" aria-label="Checks">
        {checks
          .toSorted((one, other) => rank(one) - rank(other))
          .map((check) => (
            <CheckRow check={check} lint={lint} document={document} />
          ))}
        {checks.length === 0 && (
          <li class="empty">
            These checks need no query. They look for slips in the model itself, such as parts that are never reached
            and runs that get stuck.
          </li>
        )}
      </ul>
    </>
  );
  if (document.language !== "automata") return results;
  return (
    <Split fixed="second" size={340}>
      {results}
      <SpecEditor document={document} />
    </Split>
  );
}
