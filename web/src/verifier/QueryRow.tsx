import { ArrowDown, ArrowUp, Footprints, Play, Trash2 } from "lucide-preact";
import type { Progress } from "../library";
import { Button } from "../ui/Button";
import type { Document } from "../workspace/document";
import type { Result } from "./checks";
import { Mark, openTrace, progressWords, toneOf } from "./outcome";
import type { Query } from "./sheet";

export interface QueryState {
  document: Document;
  query: Query;
  result?: Result;
  /** Whether the model has changed since the result. */
  isStale: boolean;
  waiting?: { progress?: Progress };
}

interface Props extends QueryState {
  isSelected: boolean;
  onSelect: () => void;
  onCheck: () => void;
  onMove: (step: number) => void;
  onRemove: () => void;
}

export function QueryRow({ document, query, result, isStale, waiting, isSelected, ...actions }: Props) {
  const answer = waiting ? undefined : result?.answer;
  const title = query.instance ?? query.formula;
  const isHeading = query.index === null && document.language !== "smv";
  return (
    <li
      class={`answer ${answer && isStale ? "stale" : ""} ${isHeading ? "title" : ""}`}
      aria-current={isSelected}
      onClick={actions.onSelect}
    >
      {!isHeading && <Mark answer={answer} isWaiting={waiting !== undefined} />}
      <button class="column fill" onFocus={actions.onSelect}>
        <code class={`formula ${title ? "" : "dim"}`}>{title || "·"}</code>
        {query.comment && <span class="dim cut comment">{query.comment}</span>}
        {waiting && <span class="dim">{progressWords(waiting.progress)}</span>}
        {answer && (
          <span class={`wording ${toneOf(answer)}`}>
            {isStale && <span class="badge">stale</span>}
            {answer.wording}
          </span>
        )}
      </button>
      {query.position !== null && (
        <span class="row actions" onClick={(event) => event.stopPropagation()}>
          <Button label="Move up" icon={ArrowUp} isCompact onClick={() => actions.onMove(-1)} />
          <Button label="Move down" icon={ArrowDown} isCompact onClick={() => actions.onMove(1)} />
          <Button label="Delete" icon={Trash2} isCompact onClick={({ detail }) => detail < 2 && actions.onRemove()} />
        </span>
      )}
      {answer?.trace && document.language !== "redundancy" && (
        <Button
          label="Trace"
          icon={Footprints}
          onClick={() => openTrace(document, answer.trace!, `${title}: ${answer.wording}`, result!.settings)}
        />
      )}
      {!isHeading && (
        <Button label="Check" icon={Play} isCompact disabled={waiting !== undefined} onClick={actions.onCheck} />
      )}
    </li>
  );
}
