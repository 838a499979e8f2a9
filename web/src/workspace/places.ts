// Places in a text.
import type { Located } from "../library";

/** Offsets in the text of a file, in the units of a JavaScript string. */
export interface Range {
  from: number;
  to: number;
}

export function rangeOf({ line, column, excerpt }: Located, text: string): Range | undefined {
  if (line === undefined) return undefined;
  const breaks = /\r\n?|\n/g;
  let start = 0;
  for (let skipped = 1; skipped < line && breaks.exec(text); skipped++) start = breaks.lastIndex;
  const before = (column ?? 1) - 1;
  const from =
    start +
    Array.from(text.slice(start, start + 2 * before))
      .slice(0, before)
      .join("").length;
  const marked = excerpt
    ? new TextDecoder().decode(new TextEncoder().encode(excerpt.text).slice(excerpt.start, excerpt.end))
    : "";
  return { from, to: Math.min(from + marked.length, text.length) };
}
