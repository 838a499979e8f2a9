// The transitions of a Yakindu chart, through their stored bends, with their labels where they hide the least.
import type { Point } from "../ui/Canvas";
import { type Arrow, type ChartLayout, labelOf, labelSize } from "./chartLayout";
import { type Chart, type Transition, isWithin, regionsOf } from "./diagrams";
import { type Box, HEAD, type Size, around } from "./geometry";

const [LOOP, INSET] = [22, 8];
/** What leaving the stored route costs, as an area of other lines that is covered. */
const DETOUR = 250;

const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));
const anchor = (box: Box, [x, y]: [number, number]) => ({ x: box.x + x * box.width, y: box.y + y * box.height });
const holds = (box: Box, { x, y }: Point, margin = 0) =>
  x >= box.x - margin && x <= box.x + box.width + margin && y >= box.y - margin && y <= box.y + box.height + margin;

/** The point of a box nearest to the given one that is not at a corner. */
function inside(box: Box, { x, y }: Point): Point {
  const [across, down] = [Math.min(INSET, box.width / 2), Math.min(INSET, box.height / 2)];
  return {
    x: clamp(x, box.x + across, box.x + box.width - across),
    y: clamp(y, box.y + down, box.y + box.height - down),
  };
}

/** Where a line from a point outside meets the box: squarely if it can. */
function landing(box: Box, from: Point): Point {
  const near = inside(box, from);
  const edge = { x: clamp(from.x, box.x, box.x + box.width), y: clamp(from.y, box.y, box.y + box.height) };
  return Math.abs(from.x - edge.x) > Math.abs(from.y - edge.y) ? { ...near, x: edge.x } : { ...near, y: edge.y };
}

function nearestOnBorder(box: Box, point: Point): Point {
  const { x, y } = inside(box, point);
  const sides = [box.x, box.x + box.width].map((side) => ({ x: side, y }));
  sides.push(...[box.y, box.y + box.height].map((side) => ({ x, y: side })));
  const distance = (side: Point) => Math.hypot(side.x - point.x, side.y - point.y);
  return sides.reduce((best, side) => (distance(side) < distance(best) ? side : best));
}

function route({ route: stored }: Transition, source: Box, target: Box): Point[] {
  const [from, to] = [
    anchor(source, stored?.anchors[0] ?? [0.5, 0.5]),
    anchor(target, stored?.anchors[1] ?? [0.5, 0.5]),
  ];
  // A bend follows the source at the start of the line, and the target at its end.
  const points = (stored?.points ?? []).map(([sourceX, sourceY, targetX, targetY], position, all) => {
    const share = position / Math.max(1, all.length - 1);
    const mix = (one: number, other: number) => one + (other - one) * share;
    return { x: mix(from.x + sourceX, to.x + targetX), y: mix(from.y + sourceY, to.y + targetY) };
  });
  const [first, last] = [points[0] ?? from, points.at(-1) ?? to];
  const encloses = (outer: Box, inner: Box) => outer.width > inner.width && holds(outer, inner);
  const [leavesInwards, entersOutwards] = [encloses(source, target), encloses(target, source)];
  const isClear = (point: Point) =>
    (leavesInwards || !holds(source, point, 4)) && (entersOutwards || !holds(target, point, 4));
  const bends = squared(points.slice(1, -1).filter(isClear));
  if (source === target && bends.length < 2) {
    const [right, { y }] = [source.x + source.width, inside(source, first)];
    const [top, bottom] = [inside(source, { x: 0, y: y - INSET }).y, inside(source, { x: 0, y: y + INSET }).y];
    bends.splice(0, 1, { x: right + LOOP, y: top }, { x: right + LOOP, y: bottom });
  }
  if (leavesInwards || entersOutwards) {
    const border = leavesInwards ? nearestOnBorder(source, first) : nearestOnBorder(target, last);
    return leavesInwards
      ? [border, ...bends, landing(target, bends.at(-1) ?? border)]
      : [landing(source, bends[0] ?? border), ...bends, border];
  }
  if (bends.length) return [landing(source, bends[0]!), ...bends, landing(target, bends.at(-1)!)];
  const start = landing(source, inside(target, inside(source, first)));
  return [start, landing(target, start)];
}

/** Makes the pieces that are nearly level or upright quite so. */
function squared(bends: Point[]): Point[] {
  bends.slice(1).forEach((bend, position) => {
    const before = bends[position]!;
    const [across, down] = [Math.abs(bend.x - before.x), Math.abs(bend.y - before.y)];
    if (across < down / 2) bend.x = before.x;
    else if (down < across / 2) bend.y = before.y;
  });
  return bends;
}

function overlap(one: Box, other: Box): number {
  const across = Math.min(one.x + one.width, other.x + other.width) - Math.max(one.x, other.x);
  const down = Math.min(one.y + one.height, other.y + other.height) - Math.max(one.y, other.y);
  return Math.max(0, across) * Math.max(0, down);
}

const piecesOf = (points: Point[]) => points.slice(1).map((to, position) => [points[position]!, to] as const);

/** The room that a piece of a line takes. */
function stripOf([from, to]: readonly [Point, Point]): Box {
  const [width, height] = [Math.abs(to.x - from.x) + 4, Math.abs(to.y - from.y) + 4];
  return { x: Math.min(from.x, to.x) - 2, y: Math.min(from.y, to.y) - 2, width, height };
}

const isSquare = ([from, to]: readonly [Point, Point]) =>
  Math.min(Math.abs(to.x - from.x), Math.abs(to.y - from.y)) < 2;
const covered = (box: Box, others: Box[]) => others.reduce((sum, other) => sum + overlap(box, other), 0);

/** The stored route with a corner in each slanted piece, and then other ways between the two boxes. */
function alternatives(stored: Point[], source: Box, target: Box): Point[][] {
  const cornered = (corner: (from: Point, to: Point) => Point) => [
    stored[0]!,
    ...piecesOf(stored).flatMap((piece) => (isSquare(piece) ? [piece[1]] : [corner(...piece), piece[1]])),
  ];
  const [from, to] = [anchor(source, [0.5, 0.5]), anchor(target, [0.5, 0.5])];
  const { x, y, width, height } = around([source, target]);
  const detours = [1, 2].flatMap((far) => [
    ...[x + width + far * LOOP, x - far * LOOP].map((side) => [from, to].map((end) => ({ ...end, x: side }))),
    ...[y + height + far * LOOP, y - far * LOOP].map((side) => [from, to].map((end) => ({ ...end, y: side }))),
  ]);
  const corners = [[{ x: from.x, y: to.y }], [{ x: to.x, y: from.y }]].filter(
    ([corner]) => !holds(source, corner!, INSET) && !holds(target, corner!, INSET),
  );
  const others = overlap(source, target) > 0 ? [] : [...corners, ...detours];
  return [
    cornered((one, other) => ({ x: one.x, y: other.y })),
    cornered((one, other) => ({ x: other.x, y: one.y })),
    ...others.map((bends) => [landing(source, bends[0]!), ...bends, landing(target, bends.at(-1)!)]),
  ];
}

/** The first of the cheapest. */
function cheapest<Item>(items: Item[], cost: (item: Item, position: number) => number): Item {
  const costs = items.map(cost);
  return items[costs.indexOf(Math.min(...costs))]!;
}

function spot(points: Point[], size: Size, taken: Box[]): Box {
  const pieces = piecesOf(points).map(([from, to]) => ({ from, across: to.x - from.x, down: to.y - from.y }));
  pieces.sort((one, other) => Math.hypot(other.across, other.down) - Math.hypot(one.across, one.down));
  const spots = pieces.flatMap(({ from, across, down }) =>
    [0.5, 0.3, 0.7, 0.15, 0.85].flatMap((share) => {
      const [x, y] = [from.x + share * across, from.y + share * down];
      return Math.abs(across) > Math.abs(down)
        ? [y - size.height - 3, y + 3].map((top) => ({ ...size, x: x - size.width / 2, y: top }))
        : [x + 3, x - size.width - 3].map((left) => ({ ...size, x: left, y: y - size.height / 2 }));
    }),
  );
  return cheapest(spots, (box) => covered(box, taken));
}

export function storedArrows(chart: Chart, nodes: ChartLayout["nodes"]): Arrow[] {
  const strips: Box[] = [];
  // Yakindu's editor mends stale bends as it draws, so a stored route may pass through a state.
  const routes = chart.transitions.map((one) => {
    const [source, target] = [nodes[one.source]!.box, nodes[one.target]!.box];
    const isAround = (id: number) => [one.source, one.target].some((end) => end !== id && isWithin(chart, end, id));
    const obstacles = nodes.flatMap(({ box }, id) => (isAround(id) ? [] : [box]));
    const cost = (points: Point[], position: number) =>
      piecesOf(points)
        .map(stripOf)
        .reduce(
          (sum, strip) => sum + 10 * covered(strip, obstacles) + covered(strip, strips),
          position < 2 ? 0 : DETOUR,
        );
    const points = cheapest(alternatives(route(one, source, target), source, target), cost);
    strips.push(...piecesOf(points).map(stripOf));
    return points;
  });
  const frame = (box: Box) => [
    { ...box, height: HEAD },
    { ...box, y: box.y + box.height, height: 2 },
    ...[box.x, box.x + box.width].map((x) => ({ ...box, x, width: 2 })),
  ];
  const taken = [...strips, ...nodes.flatMap(({ box }, id) => (regionsOf(chart, id).length ? frame(box) : [box]))];
  return chart.transitions.map((one, transition) => {
    const [points, labels] = [routes[transition]!, [{ transition, lines: labelOf(one) }]];
    const box = one.lines.length ? spot(points, labelSize(labels), taken) : undefined;
    if (box) taken.push(box);
    return { points, labels, box };
  });
}
