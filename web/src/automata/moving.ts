// Moves parts of a drawing on the page, and turns the outcome into edits.
import type { Point } from "../ui/Canvas";
import { type Edit, type Label, type Part, type Template, keyOf, labelOf, ownerOf, ownersOf } from "./drawing";
import { ORIGIN, between, boxOf, centreOf, middleOf, minus, nearest, plus, rounded, routeOf } from "./geometry";

const shifted = (label: Label, by: Point): Label => ({ ...label, at: label.at && rounded(plus(label.at, by)) });

/** Labels follow their owners, and an edge goes along as a whole if both its ends do. */
export function moved(scene: Template, parts: Part[], by: Point): Template {
  const keys = new Set(parts.map(keyOf));
  const moves = (part: Part) => keys.has(keyOf(part));
  const nodes = scene.nodes.map((node) => {
    const isMoved = moves({ node: node.id });
    const labels = node.labels.map((one) =>
      isMoved || moves({ node: node.id, kind: one.kind }) ? shifted(one, by) : one,
    );
    return { ...node, at: isMoved ? rounded(plus(centreOf(node), by)) : node.at, labels };
  });
  const edges = scene.edges.map((edge, index) => {
    const isWhole = moves({ node: edge.source }) && moves({ node: edge.target });
    const nails = edge.nails.map((at, nail) => (isWhole || moves({ edge: index, nail }) ? rounded(plus(at, by)) : at));
    const [before, after] = [routeOf(scene, edge), routeOf({ ...scene, nodes }, { ...edge, nails })];
    const labels = edge.labels.map((label) =>
      shifted(label, moves({ edge: index, kind: label.kind }) ? by : drift(label, before, after)),
    );
    return { ...edge, nails, labels };
  });
  return { ...scene, nodes, edges };
}

/** How far the spot of the edge that is nearest to the label has moved. */
function drift(label: Label, before: Point[], after: Point[]): Point {
  if (before.length === 0) return ORIGIN;
  const { segment, share } = nearest(before, middleOf(boxOf(label.field.text, label.at)));
  const spot = (route: Point[]) => between(route[segment]!, route[segment + 1]!, share);
  return minus(spot(after), spot(before));
}

/** Both have the same nodes, edges and labels, in other places. */
export function movesBetween(template: number, before: Template, after: Template): Edit[] {
  const differs = (one: unknown, other: unknown) => JSON.stringify(one) !== JSON.stringify(other);
  return ownersOf(after).flatMap(([part, now]) => {
    const [owner, old, edits] = [{ template, ...part }, ownerOf(before, part), [] as Edit[]];
    if (!old) return [];
    if ("id" in now && "id" in old && now.at && differs(old.at, now.at)) edits.push({ do: "move", owner, to: now.at });
    if ("nails" in now && "nails" in old && differs(old.nails, now.nails))
      edits.push({ do: "bend", owner, nails: now.nails });
    for (const { kind, at } of now.labels)
      if (at && differs(labelOf(old, kind)?.at, at)) edits.push({ do: "move", owner, kind, to: at });
    return edits;
  });
}
