// Shapes and sizes on a drawing, in UPPAAL's coordinates.
import type { Point } from "../ui/Canvas";
import { type Edge, type Label, type Node, type Template, isTestCode, nodeOf } from "./drawing";

export interface Box extends Point {
  width: number;
  height: number;
}

export const [GRID, LINE_HEIGHT, LETTER_WIDTH] = [17, 16, 7.2];
export const ORIGIN: Point = { x: 0, y: 0 };
const [CORNER, ARROW_LENGTH, ARROW_WIDTH] = [16, 10, 4];

export const plus = (one: Point, other: Point) => ({ x: one.x + other.x, y: one.y + other.y });
export const minus = (one: Point, other: Point) => ({ x: one.x - other.x, y: one.y - other.y });
export const times = ({ x, y }: Point, factor: number) => ({ x: x * factor, y: y * factor });
export const distance = (one: Point, other: Point) => Math.hypot(one.x - other.x, one.y - other.y);
export const between = (one: Point, other: Point, share: number) => plus(one, times(minus(other, one), share));
export const polar = (angle: number, length: number) => times({ x: Math.cos(angle), y: Math.sin(angle) }, length);
export const rounded = ({ x, y }: Point, step = 1) => ({
  x: Math.round(x / step) * step,
  y: Math.round(y / step) * step,
});

export const centreOf = (node?: Node) => node?.at ?? ORIGIN;
export const radiusOf = (node?: Node) => (node?.is_branchpoint ? 6 : 14);
export const linesOf = (text: string) => text.trimEnd().replaceAll("\t", "  ").split("\n");

export function towards(from: Point, to: Point, length: number): Point {
  return between(from, to, length / (distance(from, to) || 1));
}

/** The unit vector at a right angle to the way. */
export function across(from: Point, to: Point): Point {
  const { x, y } = minus(towards(from, to, 1), from);
  return { x: y, y: -x };
}

/** Test code is never drawn, and a comment only if it has been given a place. */
export function isDrawn({ kind, field, at }: Label): boolean {
  return field.text.trim() !== "" && !isTestCode(kind) && (kind !== "comments" || at !== null);
}

export function boxOf(text: string, at: Point | null): Box {
  const lines = linesOf(text);
  const letters = lines.reduce((most, line) => Math.max(most, line.length), 0);
  return { ...(at ?? ORIGIN), width: letters * LETTER_WIDTH, height: lines.length * LINE_HEIGHT };
}

export function boxAround({ x, y }: Point, radius: number): Box {
  return { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
}

export function boxBetween(one: Point, other: Point): Box {
  const { x, y } = minus(one, other);
  return { x: Math.min(one.x, other.x), y: Math.min(one.y, other.y), width: Math.abs(x), height: Math.abs(y) };
}

export const middleOf = ({ x, y, width, height }: Box) => ({ x: x + width / 2, y: y + height / 2 });

export function overlaps(one: Box, other: Box): boolean {
  const meets = (start: "x" | "y", size: "width" | "height") =>
    one[start] < other[start] + other[size] && other[start] < one[start] + one[size];
  return meets("x", "width") && meets("y", "height");
}

/** From centre to centre. It is empty if an end is missing. */
export function routeOf(template: Template, edge: Edge): Point[] {
  const [source, target] = [nodeOf(template, edge.source), nodeOf(template, edge.target)];
  return source && target ? [centreOf(source), ...edge.nails, centreOf(target)] : [];
}

/** From rim to rim. */
export function visibleRoute(template: Template, edge: Edge): Point[] {
  const route = routeOf(template, edge);
  if (route.length === 0) return [];
  const rim = (id: string, end: number, next: number) =>
    towards(route.at(end)!, route.at(next)!, radiusOf(nodeOf(template, id)) + 1);
  return [rim(edge.source, 0, 1), ...edge.nails, rim(edge.target, -1, -2)];
}

export function segmentsOf(route: Point[]): [Point, Point][] {
  return route.slice(1).map((end, index) => [route[index]!, end]);
}

/** The segment that is nearest to the point, and how far along it. */
export function nearest(route: Point[], point: Point): { segment: number; share: number; gap: number } {
  const spots = segmentsOf(route).map(([from, to], segment) => {
    const [way, offset] = [minus(to, from), minus(point, from)];
    const share = Math.max(0, Math.min(1, (way.x * offset.x + way.y * offset.y) / (distance(from, to) ** 2 || 1)));
    return { segment, share, gap: distance(point, between(from, to, share)) };
  });
  return least(spots, ({ gap }) => gap) ?? { segment: 0, share: 0, gap: Infinity };
}

/** The first of the cheapest. */
export function least<One>(candidates: One[], cost: (one: One) => number): One | undefined {
  const costs = candidates.map(cost);
  return candidates[costs.indexOf(Math.min(...costs))];
}

const spelled = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** The SVG paths of an arrow along the route, with round corners. */
export function arrowAlong(route: Point[]): { line: string; head: string } {
  if (route.length < 2) return { line: "", head: "" };
  const [tip, last] = [route.at(-1)!, route.at(-2)!];
  const corners = route.slice(1, -1).map((corner, index) => {
    const near = (other: Point) => spelled(towards(corner, other, Math.min(CORNER, distance(corner, other) / 2)));
    return `L${near(route[index]!)}Q${spelled(corner)} ${near(route[index + 2]!)}`;
  });
  const [base, side] = [towards(tip, last, ARROW_LENGTH), times(across(last, tip), ARROW_WIDTH)];
  return {
    line: `M${spelled(route[0]!)}${corners.join("")}L${spelled(between(tip, base, 0.5))}`,
    head: `M${spelled(tip)}L${spelled(plus(base, side))}L${spelled(minus(base, side))}Z`,
  };
}
