// The editor knows one kind of line end. A text keeps its own, also where it mixes them.
import type { ChangeSet } from "@codemirror/state";

/** How many of the first numbers pass a test that the later ones fail. */
function countWhile(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Lines {
  /** The offsets of the line ends that are two characters long. */
  private readonly pairs: number[] = [];

  constructor(readonly text: string) {
    for (let at = text.indexOf("\r\n"); at >= 0; at = text.indexOf("\r\n", at + 2)) this.pairs.push(at);
  }

  /** As the editor has it. */
  get plain(): string {
    return this.text.replace(/\r\n?/g, "\n");
  }

  toText(position: number): number {
    return position + countWhile(this.pairs.length, (index) => this.pairs[index]! - index < position);
  }

  toEditor(offset: number): number {
    const inside = Math.min(offset, this.text.length);
    return inside - countWhile(this.pairs.length, (index) => this.pairs[index]! < inside);
  }

  /** New lines end as the first line does. */
  changed(changes: ChangeSet): Lines {
    const ending = /\r\n?|\n/.exec(this.text)?.[0] ?? "\n";
    let [text, kept] = ["", 0];
    const append = (piece: string) => {
      // Two line ends must not melt into one.
      text += piece.startsWith("\n") && text.endsWith("\r") ? `\n${piece}` : piece;
    };
    changes.iterChanges((from, to, _from, _to, inserted) => {
      append(this.text.slice(kept, this.toText(from)));
      append(inserted.sliceString(0, inserted.length, ending));
      kept = this.toText(to);
    });
    append(this.text.slice(kept));
    return new Lines(text);
  }
}

/** One replacement that turns a text into another, and leaves their common start and end alone. */
export function difference(old: string, fresh: string) {
  const shorter = Math.min(old.length, fresh.length);
  let [from, tail] = [0, 0];
  while (from < shorter && old[from] === fresh[from]) from++;
  while (tail < shorter - from && old[old.length - 1 - tail] === fresh[fresh.length - 1 - tail]) tail++;
  return { from, to: old.length - tail, insert: fresh.slice(from, fresh.length - tail) };
}
