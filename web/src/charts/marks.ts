// Which element of a diagram a place in the text belongs to.
import type { Document } from "../workspace/document";
import type { Range } from "../workspace/places";
import type { Diagram, Place } from "./diagrams";

/** From offsets in one text to those in an edited one. What lies in the edit goes to its start. */
export function shifting(before: string, after: string): (offset: number) => number {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [before === after ? shorter : 0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return (offset) =>
    offset <= head ? offset : offset >= before.length - tail ? offset + after.length - before.length : head;
}

export function placesIn({ chart, wiring }: Diagram, file: string): Place[] {
  const elements = chart ? [chart.regions, chart.nodes, chart.transitions] : wiring ? [wiring.parts, wiring.links] : [];
  return elements.flatMap((kind) => kind.map(({ place }) => place)).filter((place) => place.file === file);
}

/** Of those that hold the offset, the ones that begin last. A channel has several lines. */
function placesAt(places: Place[], offset: number): Place[] {
  const holding = places.filter(({ extent: [from, to] }) => from <= offset && offset <= to);
  const last = Math.max(...holding.map(({ extent }) => extent[0]));
  return holding.filter(({ extent }) => extent[0] === last);
}

/** `text` is the one that was drawn. */
export function marksOf(diagram: Diagram, text: string, document: Document, cursor?: number) {
  const [places, marks] = [placesIn(diagram, document.path), new Map<Place, { classes: string; notes: string[] }>()];
  const add = (offset: number, kind: string, ...notes: string[]) => {
    for (const place of placesAt(places, offset)) {
      const old = marks.get(place) ?? { classes: "", notes: [] };
      marks.set(place, { classes: `${old.classes} ${kind}`, notes: [...old.notes, ...notes] });
    }
  };
  const [fromPresent, problems] = [shifting(document.text.value, text), document.problems.value];
  for (const [list, shift] of [
    [problems.list, shifting(problems.text, text)],
    [document.findings.value, fromPresent],
  ] as const) {
    list.forEach(({ range, severity, message }) => range && add(shift(range.from), `has-${severity}`, message));
  }
  if (cursor !== undefined) add(fromPresent(cursor), "current");
  return marks;
}

export function shifted({ from, to }: Range, shift: (offset: number) => number): Range {
  return { from: shift(from), to: shift(to) };
}
