// Automatic layout of an automaton.
import type { ElkLabel, ElkNode } from "elkjs/lib/elk-api.js";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Point } from "../ui/Canvas";
import { layOut } from "../ui/layout";
import { complain } from "../ui/overlays";
import type { Edge, Label, Node, Template } from "./drawing";
import { ORIGIN, between, boxOf, distance, isDrawn, plus, radiusOf, rounded, towards } from "./geometry";
import { completed } from "./placing";

const LOOP_HALF_WIDTH = 16;
const OPTIONS = {
  "elk.algorithm": "layered",
  "elk.direction": "DOWN",
  "elk.edgeRouting": "POLYLINE",
  "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
  "elk.layered.nodePlacement.strategy": "LINEAR_SEGMENTS",
  "elk.layered.spacing.nodeNodeBetweenLayers": "30",
  "elk.spacing.nodeNode": "40",
  "elk.spacing.edgeEdge": "18",
  "elk.spacing.edgeNode": "24",
  "elk.spacing.edgeLabel": "6",
  "elk.spacing.nodeSelfLoop": "30",
};

/** All the labels of an owner are laid out as one block. */
function block({ labels }: Node | Edge): ElkLabel[] {
  const text = labels
    .filter(isDrawn)
    .map(({ field }) => field.text.trimEnd())
    .join("\n");
  const { width, height } = boxOf(text, null);
  return text ? [{ text, width, height }] : [];
}

function stacked(labels: Label[], { x = 0, y = 0 }: ElkLabel = {}, origin = ORIGIN): Label[] {
  return labels.map((label) => {
    if (!isDrawn(label)) return label;
    const at = rounded(plus(origin, { x, y }));
    y += boxOf(label.field.text, null).height;
    return { ...label, at };
  });
}

/** A loop comes as a narrow hairpin, which would close up when it is drawn from the centre. */
function widened(bends: Point[]): Point[] {
  const [first, last] = [bends[0], bends.at(-1)];
  if (!first || !last || distance(first, last) > 2 * LOOP_HALF_WIDTH) return bends;
  return [first, last].map((end) => towards(between(first, last, 0.5), end, LOOP_HALF_WIDTH));
}

export async function arranged(template: Template): Promise<Template> {
  const indices = new Map(template.nodes.map(({ id }, index) => [id, `n${index}`]));
  const children = template.nodes.map((node, index): ElkNode => ({
    id: `n${index}`,
    width: 2 * radiusOf(node),
    height: 2 * radiusOf(node),
    labels: block(node),
    layoutOptions: { "elk.nodeLabels.placement": "OUTSIDE H_RIGHT V_CENTER" },
  }));
  const isInitial = ({ id }: ElkNode) => Number(id === indices.get(template.initial ?? ""));
  const graph = await layOut({
    id: "root",
    layoutOptions: OPTIONS,
    // Cycles are broken by a search from the first node.
    children: children.sort((one, other) => isInitial(other) - isInitial(one)),
    edges: template.edges.flatMap((edge, index) => {
      const [source, target] = [indices.get(edge.source), indices.get(edge.target)];
      return source && target ? [{ id: `e${index}`, sources: [source], targets: [target], labels: block(edge) }] : [];
    }),
  });
  const nodes = template.nodes.map((node, index) => {
    const { x = 0, y = 0, labels } = graph.children?.find(({ id }) => id === `n${index}`) ?? {};
    const at = rounded({ x: x + radiusOf(node), y: y + radiusOf(node) });
    return { ...node, at, labels: stacked(node.labels, labels?.[0], { x, y }) };
  });
  const edges = template.edges.map((edge, index) => {
    const { sections, labels } = graph.edges?.find(({ id }) => id === `e${index}`) ?? {};
    const bends = sections?.[0]?.bendPoints ?? [];
    const nails = (edge.source === edge.target ? widened(bends) : bends).map((bend) => rounded(bend));
    return { ...edge, nails, labels: stacked(edge.labels, labels?.[0]) };
  });
  return completed({ ...template, nodes, edges });
}

/** Some programs write no coordinates, and others the same for all locations. */
export function lacksPlaces({ nodes }: Template): boolean {
  const places = new Set(nodes.map(({ at }) => JSON.stringify(at)));
  return places.has("null") || (nodes.length > 2 && places.size === 1);
}

const scenes = new WeakMap<Template, Template | Promise<Template>>();

/** The template with a place for everything. While it is being laid out, this is the one before, if any. */
export function useScene(template: Template): Template | undefined {
  const [laidOut, setLaidOut] = useState<Template>();
  const scene = useMemo(() => {
    if (!scenes.has(template)) scenes.set(template, lacksPlaces(template) ? arranged(template) : completed(template));
    return scenes.get(template)!;
  }, [template]);
  useEffect(() => {
    let isWanted = true;
    if (scene instanceof Promise) scene.then((done) => isWanted && setLaidOut(done), complain);
    return () => void (isWanted = false);
  }, [scene]);
  return scene instanceof Promise ? laidOut : scene;
}
