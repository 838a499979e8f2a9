// The way from a signal back to its causes, one click at a time.
import { X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Trace } from "../library";
import { call } from "../server";
import { Button } from "../ui/Button";
import { complain } from "../ui/overlays";
import { valueAt } from "../waves/painting";

export interface Moment {
  signal: string;
  step: number;
}

type Cause = { kind: "signals"; signals: string[]; step: number } | { kind: "initial" | "free" };

const ENDS = {
  initial: "That is its value at the start, which may be free or given by init.",
  free: "No earlier values fix it: it is an input, a choice, or tied to others by a constraint or by next.",
  signals: "It is a constant.",
};

interface Props {
  system: { path: string; settings: [string, string][] };
  trace: Trace;
  trail: Moment[];
  onFollow: (trail: Moment[]) => void;
}

export function Causes({ system: { path, settings }, trace, trail, onFollow }: Props) {
  const [last, [found, setFound]] = [trail.at(-1)!, useState<{ of: Moment; cause: Cause }>()];
  useEffect(() => {
    let isLatest = true;
    call<Cause>("library.cause", [{ path, settings }, trace, last.signal, last.step]).then(
      (cause) => isLatest && setFound({ of: last, cause }),
      complain,
    );
    return () => void (isLatest = false);
  }, [path, settings, trace, last]);
  const line = (moment: Moment, before: Moment[]) => {
    const changes = trace.columns.find(({ name }) => name === moment.signal)?.changes;
    return (
      <li>
        <button class="item mono" disabled={moment === last} onClick={() => onFollow([...before, moment])}>
          <span class="fill">
            {moment.signal.replace(".content.", ".")} = {changes ? String(valueAt(changes, moment.step)) : "?"}
          </span>
          <span class="dim">step {moment.step}</span>
        </button>
      </li>
    );
  };
  const cause = found?.of === last ? found.cause : undefined;
  return (
    <section class="signals causes" aria-label="Causes">
      <h3 class="heading row">
        <span class="fill">Why</span>
        <Button label="Close" icon={X} isCompact onClick={() => onFollow([])} />
      </h3>
      <ol>{trail.map((moment, at) => line(moment, trail.slice(0, at)))}</ol>
      {cause?.kind === "signals" && cause.signals.length > 0 ? (
        <>
          <h3 class="heading">because</h3>
          <ul>{cause.signals.map((signal) => line({ signal, step: cause.step }, trail))}</ul>
        </>
      ) : (
        <p class="dim">{cause ? ENDS[cause.kind] : "…"}</p>
      )}
    </section>
  );
}
