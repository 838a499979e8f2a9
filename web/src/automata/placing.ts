// Finds free room for new labels, loops and parallel edges.
import type { Point } from "../ui/Canvas";
import { type Edge, type Node, type Template, nodeOf, ownersOf } from "./drawing";
import {
  type Box,
  ORIGIN,
  across,
  between,
  boxAround,
  boxOf,
  centreOf,
  distance,
  isDrawn,
  least,
  middleOf,
  nearest,
  overlaps,
  plus,
  polar,
  radiusOf,
  rounded,
  routeOf,
  segmentsOf,
  times,
} from "./geometry";

const [GAP, BOW, LOOP_LENGTH, LOOP_SPREAD, SAMPLING, MOST_SAMPLES] = [6, 34, 58, 0.4, 8, 100];
/** Above, below, right, left, and the corners. */
const SIDES = [-2, 2, 0, 4, -1, -3, 1, 3].map((eighths) => (eighths * Math.PI) / 4);

const labelBoxes = (owner: Node | Edge) =>
  owner.labels.filter((label) => label.at && isDrawn(label)).map(({ field, at }) => boxOf(field.text, at));

/** Gives how much a box would cover. Text and nodes count for more than lines. */
function crowding(template: Template): (box: Box) => number {
  const solids = [
    ...template.nodes.map((node) => boxAround(centreOf(node), radiusOf(node))),
    ...ownersOf(template).flatMap(([, owner]) => labelBoxes(owner)),
  ];
  const dots = template.edges
    .flatMap((edge) => segmentsOf(routeOf(template, edge)))
    .flatMap(([from, to]) => {
      const length = Math.min(Math.ceil(distance(from, to) / SAMPLING), MOST_SAMPLES);
      return Array.from({ length }, (_, step) => boxAround(between(from, to, step / length), 1));
    });
  const covered = (boxes: Box[], box: Box) => boxes.filter((other) => overlaps(box, other)).length;
  return (box) => 100 * covered(solids, box) + covered(dots, box);
}

/** The box, moved to stand clear of the point in this direction. */
function beside(box: Box, point: Point, direction: Point, gap: number): Box {
  const reach = gap + (Math.abs(direction.x) * box.width + Math.abs(direction.y) * box.height) / 2;
  const middle = plus(point, times(direction, reach));
  return { ...box, x: middle.x - box.width / 2, y: middle.y - box.height / 2 };
}

function spotsAt(template: Template, owner: Node | Edge, box: Box, gap: number): Box[] {
  if ("id" in owner) return SIDES.map((side) => beside(box, centreOf(owner), polar(side, 1), radiusOf(owner) + gap));
  const route = routeOf(template, owner);
  const [segments, chord] = [segmentsOf(route), between(route[0] ?? ORIGIN, route.at(-1) ?? ORIGIN, 0.5)];
  const offCentre = (segment: [Point, Point]) => Math.abs(segments.indexOf(segment) - (segments.length - 1) / 2);
  const spots = segments
    .toSorted((one, other) => offCentre(one) - offCentre(other))
    .flatMap(([from, to]) =>
      [0.5, 0.3, 0.7].map((share) =>
        [1, -1].map((side) => beside(box, between(from, to, share), times(across(from, to), side), gap)),
      ),
    );
  // The outer side of a bent edge belongs to no other, and text above a straight one reads best.
  const rank = (spot: Box) => (owner.nails.length > 0 ? -distance(middleOf(spot), chord) : spot.y - spot.x);
  return spots.flatMap((pair) => pair.sort((one, other) => rank(one) - rank(other)));
}

/** A place for a label that the owner does not have yet: by its other labels if there is room. */
export function placeLabel(template: Template, owner: Node | Edge, text: string): Point {
  const [box, siblings] = [boxOf(text, null), labelBoxes(owner)];
  const lefts = (other: Box) => [other.x, other.x + other.width - box.width];
  const stacked = [
    ...siblings.flatMap((other) => lefts(other).map((x) => ({ ...box, x, y: other.y + other.height }))),
    ...siblings.flatMap((other) => lefts(other).map((x) => ({ ...box, x, y: other.y - box.height }))),
  ];
  const spots = [...stacked, ...[1, 4, 8].flatMap((gaps) => spotsAt(template, owner, box, gaps * GAP))];
  return rounded(least(spots, crowding(template)) ?? ORIGIN);
}

/** The nails that keep a new edge off the others. */
export function nailsFor(template: Template, source: string, target: string): Point[] {
  const [from, to] = [centreOf(nodeOf(template, source)), centreOf(nodeOf(template, target))];
  if (source === target) {
    const cost = crowding(template);
    const loops = [1, 1.6, 2.2].flatMap((size) =>
      SIDES.map((side) => [-1, 1].map((turn) => plus(from, polar(side + turn * LOOP_SPREAD, size * LOOP_LENGTH)))),
    );
    return least(loops, ([one, other]) => cost(boxAround(between(one!, other!, 0.5), 26)))!.map((it) => rounded(it));
  }
  const ends = [source, target];
  const parallels = template.edges
    .filter((edge) => edge.source !== edge.target && ends.includes(edge.source) && ends.includes(edge.target))
    .map((edge) => routeOf(template, edge));
  const others = template.nodes.filter(({ id }) => !ends.includes(id));
  const bows = Array.from({ length: 2 * parallels.length + 5 }, (_, step) => {
    const offset = (step % 2 ? 1 : -1) * Math.ceil(step / 2) * BOW;
    return rounded(plus(between(from, to, 0.5), times(across(from, to), offset)));
  });
  const cost = crowding({ ...template, edges: template.edges.map((edge) => ({ ...edge, nails: [] })) });
  const isFree = (bow: Point) =>
    parallels.every((route) => nearest(route, bow).gap > BOW / 2) &&
    others.every((node) => nearest([from, bow, to], centreOf(node)).gap > radiusOf(node) + GAP);
  if (isFree(bows[0]!)) return [];
  return [least(bows.filter(isFree).slice(0, 2), (bow) => cost(boxAround(bow, BOW / 2))) ?? bows.at(-1)!];
}

/** Gives a place to each label without one, and nails to edges that would be hidden. All nodes must have places. */
export function completed(template: Template): Template {
  const [scene, straight] = [{ ...template, edges: [...template.edges] }, new Set<string>()];
  template.edges.forEach((edge, index) => {
    if (edge.nails.length > 0) return;
    const ends = JSON.stringify([edge.source, edge.target].sort());
    if (edge.source === edge.target || straight.has(ends))
      scene.edges[index] = { ...edge, nails: nailsFor(scene, edge.source, edge.target) };
    straight.add(ends);
  });
  const copied = <Owner extends Node | Edge>(owner: Owner) => ({ ...owner, labels: [...owner.labels] });
  [scene.nodes, scene.edges] = [scene.nodes.map(copied), scene.edges.map(copied)];
  for (const [, owner] of ownersOf(scene))
    owner.labels.forEach((label, index) => {
      if (!label.at && isDrawn(label))
        owner.labels[index] = { ...label, at: placeLabel(scene, owner, label.field.text) };
    });
  return scene;
}
