// Traces that are drawn, as the library has them.
import type { Value } from "../library";
import { type Changes, changeAt, valueAt } from "../waves/painting";

export interface Stroke {
  name: string;
  /** Those past the end are kept, so that a trace can be made longer again. */
  changes: Changes;
  range?: [number, number];
}

export interface Sketch {
  id: string;
  description: string;
  requirements: string[];
  expect?: "holds" | "fails";
  length: number;
  tick?: string;
  /** The steps that it was imported with. */
  recorded?: number;
  signals: Stroke[];
}

/** The signal that has the time stamps of a log. */
export const TIME = "time_s";

export function blank(id: string, requirements: string[]): Sketch {
  return { id, description: "", requirements, length: 20, signals: [] };
}

export function withStroke(sketch: Sketch, stroke: Stroke): Sketch {
  const at = sketch.signals.findIndex(({ name }) => name === stroke.name);
  return { ...sketch, signals: at < 0 ? [...sketch.signals, stroke] : sketch.signals.with(at, stroke) };
}

/** With this value from one step to another, both included. */
export function painted(changes: Changes, one: number, other: number, value: Value): Changes {
  const [from, end] = [Math.min(one, other), Math.max(one, other) + 1];
  const [before, after] = [
    changes.slice(0, changeAt(changes, from - 1) + 1),
    changes.slice(changeAt(changes, end) + 1),
  ];
  const middle: Changes = [];
  if (valueAt(before, from) !== value) middle.push([from, value]);
  if (valueAt(changes, end) !== value) middle.push([end, valueAt(changes, end)]);
  return before.concat(middle, after);
}

/** One trace to a line, so that version control shows which has changed. */
export function write(traces: Sketch[]): string {
  return `{"fusee_traces": 1, "traces": [\n${traces.map((one) => JSON.stringify(one)).join(",\n")}\n]}\n`;
}

/** Gives nothing for a file that must not be written over. */
export function read(text: string): Sketch[] | undefined {
  try {
    const { fusee_traces: version, traces } = JSON.parse(text) as { fusee_traces: number; traces: Sketch[] };
    const isSound = (one: Sketch) =>
      one.length >= 1 && one.signals.every(({ changes }) => changes.every(Array.isArray));
    return version === 1 && traces.every(isSound) ? traces.map((one) => ({ ...blank("", []), ...one })) : undefined;
  } catch {
    return undefined;
  }
}
