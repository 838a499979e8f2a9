// Draws one signal on a canvas. The cost follows the changes that are in view.
import type { Value } from "../library";

export type Changes = [step: number, value: Value][];

/** The steps in view. They need not be whole. */
export interface View {
  from: number;
  span: number;
}

export interface Wave {
  kind: "boolean" | "number" | "text" | "verdict";
  changes: Changes;
  isDerived?: boolean;
  /** Of a number. */
  range?: [number, number];
  /** For a requirement. */
  inside?: Changes;
  triggers?: Changes;
  deadline?: number | null;
  violation?: [trigger: number, step: number] | null;
}

export const MARGIN = 7;
/** In pixels: narrower steps have no lines between them, and narrower stretches no text. */
const [GRID_WIDTH, TEXT_WIDTH] = [7, 24];
const MOST_TRIGGERS = 150;

/** The position of the change that is in force at a step, or -1. */
export function changeAt(changes: Changes, step: number): number {
  let [low, high] = [0, changes.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (changes[middle]![0] <= step) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export const valueAt = (changes: Changes, step: number): Value => changes[changeAt(changes, step)]?.[1] ?? 0;
export const isTrue = (value: Value): boolean => value === true || Number(value) === 1;

export function extremes(changes: Changes, [low, high]: [number, number]): [number, number] {
  for (const [, value] of changes) {
    const number = Number(value);
    [low, high] = [number < low ? number : low, number > high ? number : high];
  }
  return [low, high > low ? high : low + 1];
}

/** Of the stretches within `grain` steps, only the first two are visited. They show both values of a boolean. */
function eachStretch(
  changes: Changes,
  from: number,
  to: number,
  grain: number,
  visit: (start: number, end: number, value: Value) => void,
) {
  for (let at = changeAt(changes, from), start = from, [cell, visits] = [-1, 0]; start < to; at++) {
    const here = Math.floor(start / grain);
    [cell, visits] = [here, here === cell ? visits + 1 : 1];
    // The last stretch that begins in this cell may reach far.
    if (visits > 2) at = Math.max(at, changeAt(changes, Math.min((cell + 1) * grain, to) - 1));
    const end = Math.min(changes[at + 1]?.[0] ?? to, to);
    visit(start, end, changes[at]?.[1] ?? 0);
    start = end;
  }
}

const numbersOf = new WeakMap<Changes, Float64Array>();

/** The least and the greatest value from one step up to another. */
function spread(changes: Changes, start: number, end: number): [number, number] {
  if (!numbersOf.has(changes))
    numbersOf.set(
      changes,
      Float64Array.from(changes, ([, value]) => Number(value)),
    );
  const numbers = numbersOf.get(changes)!;
  let [least, most] = [Infinity, -Infinity];
  for (let at = changeAt(changes, start), last = changeAt(changes, end - 1); at <= last; at++) {
    least = Math.min(least, numbers[at] ?? 0);
    most = Math.max(most, numbers[at] ?? 0);
  }
  return [least, most];
}

/** Lines, so that a failure is told by more than its colour. */
function hatching(pen: CanvasRenderingContext2D, colour: string): CanvasPattern | string {
  const tile = new OffscreenCanvas(6, 6);
  const small = tile.getContext("2d")!;
  small.strokeStyle = colour;
  small.stroke(new Path2D("M0 6L6 0"));
  return pen.createPattern(tile, "repeat") ?? colour;
}

export function paint(
  canvas: HTMLCanvasElement,
  wave: Wave,
  view: View,
  length: number,
  colours: Record<string, string>,
) {
  const [width, height, pen] = [canvas.clientWidth, canvas.clientHeight, canvas.getContext("2d")!];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  const [from, to] = [Math.floor(view.from), Math.min(length, Math.ceil(view.from + view.span))];
  const grain = Math.ceil(view.span / width);
  const x = (step: number) => ((step - view.from) * width) / view.span;
  const [top, bottom, colour] = [MARGIN, height - MARGIN, wave.isDerived ? colours.type! : colours.accent!];
  pen.font = "11px ui-monospace, monospace";
  pen.fillStyle = colours.line!;
  if (width / view.span >= GRID_WIDTH)
    for (let step = from; step <= to; step++) pen.fillRect(Math.round(x(step)), 0, 1, height);

  /** Fills the stretches that pass the test. Those within one pixel are joined, so that none is lost. */
  const fill = (
    changes: Changes,
    test: (value: Value) => boolean,
    style: string | CanvasPattern,
    alpha: number,
    y: number,
    tall: number,
  ) => {
    [pen.fillStyle, pen.globalAlpha] = [style, alpha];
    let [left, right] = [0, 0];
    eachStretch(changes, from, to, grain, (start, end, value) => {
      if (!test(value)) return;
      if (x(start) > right) {
        pen.fillRect(left, y, right - left, tall);
        left = Math.floor(x(start));
      }
      right = Math.ceil(Math.max(x(end), x(start) + 1, right));
    });
    pen.fillRect(left, y, right - left, tall);
    pen.globalAlpha = 1;
  };
  const label = (y: (value: Value) => number) =>
    width / view.span > 0.2 &&
    eachStretch(wave.changes, from, to, grain, (start, end, value) => {
      const room = x(end) - Math.max(x(start), 0) - 6;
      pen.fillStyle = colours.text!;
      if (room > TEXT_WIDTH / 3 && pen.measureText(String(value)).width < room)
        pen.fillText(String(value), Math.max(x(start), 0) + 4, y(value));
    });

  if (wave.kind === "verdict") {
    const [y, tall] = [height - 22, 16];
    fill(wave.changes, (value) => value === true, colours.holds!, 0.35, y, tall);
    fill(wave.changes, (value) => value === false, colours.fails!, 0.3, y, tall);
    fill(wave.changes, (value) => value === false, hatching(pen, colours.fails!), 1, y, tall);
    if (wave.inside) fill(wave.inside, isTrue, colours.dim!, 0.18, 3, y - 6);
    const bracket = (step: number, end: number, style: string) => {
      const [start, stop] = [x(step + 0.5), x(end + 0.5)];
      [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [style, style, 1.5];
      pen.fill(new Path2D(`M${start - 5} 6h10l-5 9z`));
      if (end > step) pen.stroke(new Path2D(`M${start} 10H${stop}m0 -6v12`));
    };
    // More triggers than can be told apart are one band.
    const triggers = wave.triggers ?? [];
    let room = changeAt(triggers, to) - changeAt(triggers, from) > MOST_TRIGGERS ? 0 : MOST_TRIGGERS;
    fill(triggers, isTrue, colours.dim!, 1, 4, 2);
    eachStretch(triggers, Math.max(0, from - (wave.deadline ?? 0)), to, grain, (start, end, value) => {
      for (let step = start; isTrue(value) && step < end && room-- > 0; step++)
        bracket(step, step + (step === start ? (wave.deadline ?? 0) : 0), colours.dim!);
    });
    if (wave.violation) bracket(...wave.violation, colours.fails!);
    return;
  }
  if (wave.kind === "text") {
    fill(wave.changes, (value) => value !== "", colour, 0.12, top, bottom - top);
    pen.fillStyle = colour;
    eachStretch(wave.changes, from, to, grain, (start) => pen.fillRect(x(start), top, 1.5, bottom - top));
    return void label(() => height / 2 + 4);
  }
  const [low, high] = wave.range ?? [0, 1];
  const level = (value: Value) => bottom - ((Number(value) - low) / (high - low)) * (bottom - top);
  if (wave.kind === "boolean") fill(wave.changes, isTrue, colour, 0.16, top, bottom - top);
  pen.beginPath();
  if (grain > 1) {
    // Each pixel reaches from the least value in it to the greatest. Thin boxes are far quicker than a jagged line.
    pen.fillStyle = colour;
    for (let start = from; start < to; start += grain) {
      const [least, most] = spread(wave.changes, Math.max(0, start - 1), Math.min(start + grain, to));
      pen.fillRect(
        Math.floor(x(start)),
        Math.floor(level(most)),
        Math.ceil(x(start + grain) - x(start)),
        Math.ceil(level(least) - level(most)) + 1,
      );
    }
  } else {
    eachStretch(wave.changes, from, to, grain, (start, end, value) =>
      [start, end].forEach((step) => pen.lineTo(x(step), level(value))),
    );
  }
  [pen.strokeStyle, pen.lineWidth] = [colour, 1.5];
  pen.stroke();
  if (wave.kind === "number") label((value) => (level(value) < height / 2 ? level(value) + 13 : level(value) - 4));
}
