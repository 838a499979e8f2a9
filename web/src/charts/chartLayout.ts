// Arranges a statechart automatically.
import type { ElkExtendedEdge, ElkNode } from "elkjs/lib/elk-api.js";
import type { Point } from "../ui/Canvas";
import { type Chart, type Node, type Transition, nodesOf, regionsOf } from "./diagrams";
import {
  type Arrangement,
  type Box,
  LINE,
  type Size,
  arrange,
  cardSize,
  rounded,
  shortName,
  shortened,
  widthOf,
} from "./geometry";

/** One line for one or more transitions with the same ends, whose labels are stacked. */
export interface Arrow {
  points: Point[];
  labels: { transition: number; lines: string[] }[];
  /** Of all the labels. */
  box?: Box;
}

export interface ChartLayout {
  regions: Box[];
  nodes: { box: Box; lines: string[] }[];
  arrows: Arrow[];
  definitions?: { box: Box; lines: string[] };
  /** Around everything. */
  extent: Box;
}

export const [REGION_HEAD, LABEL_GAP, NOTE_GAP] = [22, 5, 20];
/** In a diagram that is so many times wider than high, orthogonal regions may go below each other. */
const WIDEST = 1.6;
const LONGEST_LINE = 38;
const BRIEF_LINE = 24;

export function labelOf({ lines }: Transition, isBrief = false): string[] {
  const whole = lines.map((line, position) => (position && line.startsWith(" ") ? `;${line.slice(1)}` : ` ${line}`));
  const joined = whole.join("").trim();
  if (isBrief) return shortened(lines, 1, BRIEF_LINE);
  return joined && joined.length <= BRIEF_LINE ? [joined] : shortened(lines, 4, LONGEST_LINE);
}

export function labelSize(labels: Arrow["labels"]): Size {
  const lines = labels.flatMap((label) => label.lines);
  return { width: rounded(widthOf(lines) + 6), height: lines.length * LINE + (labels.length - 1) * LABEL_GAP + 2 };
}

export const stateLines = ({ lines }: Node) => shortened(lines, 6, LONGEST_LINE);

export function nodeSize(node: Node, lines: string[]): Size {
  if (node.kind === "state") return cardSize(node.name, lines);
  if (node.kind === "fork" || node.kind === "join") return { width: 56, height: 6 };
  const side = node.kind === "initial" ? 14 : 22;
  return { width: side, height: side };
}

export function definitionsOf({ definitions }: Chart): ChartLayout["definitions"] {
  const lines = shortened(definitions, 40, LONGEST_LINE);
  return lines.length ? { box: { x: 0, y: 0, ...cardSize("definitions", lines) }, lines } : undefined;
}

const SPACING = {
  "elk.spacing.nodeNode": "28",
  "elk.spacing.edgeNode": "16",
  "elk.spacing.edgeEdge": "12",
  "elk.spacing.edgeLabel": "3",
  "elk.spacing.nodeSelfLoop": "18",
  "elk.layered.spacing.nodeNodeBetweenLayers": "16",
  "elk.layered.spacing.edgeNodeBetweenLayers": "14",
  "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
  "elk.layered.nodePlacement.strategy": "NETWORK_SIMPLEX",
  "elk.layered.edgeLabels.sideSelection": "ALWAYS_DOWN",
};

function container(id: string, children: ElkNode[], head: Size, margin: number): ElkNode {
  const layoutOptions = {
    ...SPACING,
    "elk.padding": `[top=${head.height},left=${margin},bottom=${margin},right=${margin}]`,
    "elk.nodeSize.constraints": "MINIMUM_SIZE",
    // ELK turns this along with the graph.
    "elk.nodeSize.minimum": `(${head.height},${head.width})`,
  };
  return { id, children, layoutOptions };
}

/** Edges that are not drawn, from each region to the next of its state. */
function stackingEdges({ regions }: Chart): ElkExtendedEdge[] {
  return regions.flatMap(({ parent }, id) => {
    const next = regions.findIndex((other, position) => position > id && other.parent === parent);
    return next < 0 ? [] : [{ id: `below r${id}`, sources: [`r${id}`], targets: [`r${next}`] }];
  });
}

async function squarest(graph: ElkNode, stacking: ElkExtendedEdge[]): Promise<Arrangement> {
  const wide = await arrange(graph);
  const { width, height } = wide.boxes.get(graph.id)!;
  if (!stacking.length || width < WIDEST * height) return wide;
  const stacked = await arrange({ ...graph, edges: [...(graph.edges ?? []), ...stacking] });
  const size = stacked.boxes.get(graph.id)!;
  return Math.max(size.width, size.height) < width ? stacked : wide;
}

/** A brief diagram has no actions. */
export async function automaticLayout(chart: Chart, isBrief: boolean): Promise<ChartLayout> {
  const lines = chart.nodes.map((node) => (isBrief ? [] : stateLines(node)));
  const node = (id: number): ElkNode => {
    const [size, regions] = [nodeSize(chart.nodes[id]!, lines[id]!), regionsOf(chart, id)];
    return regions.length ? container(`n${id}`, regions.map(region), size, 6) : { id: `n${id}`, ...size };
  };
  const region = (id: number): ElkNode => {
    const head = { width: rounded(widthOf([shortName(chart.regions[id]!.name)]) + 20), height: REGION_HEAD + 4 };
    return container(`r${id}`, nodesOf(chart, id).map(node), head, 14);
  };
  const bundles = new Map<string, Arrow["labels"]>();
  chart.transitions.forEach((one, transition) => {
    // Without a label of its own, a transition needs a line of its own.
    const id = `n${one.source} n${one.target} ${one.lines.length ? "" : transition}`;
    bundles.set(id, [...(bundles.get(id) ?? []), { transition, lines: labelOf(one, isBrief) }]);
  });
  const edges = [...bundles].map(([id, labels]) => ({
    id,
    sources: id.split(" ").slice(0, 1),
    targets: id.split(" ").slice(1, 2),
    labels: labels[0]?.lines.length ? [{ id: `label ${id}`, text: "label", ...labelSize(labels) }] : [],
  }));
  const definitions = isBrief ? undefined : definitionsOf(chart);
  const layoutOptions = {
    ...SPACING,
    "elk.algorithm": "layered",
    "elk.direction": "DOWN",
    "elk.hierarchyHandling": "INCLUDE_CHILDREN",
    "elk.padding": `[top=0,left=${definitions ? definitions.box.width + NOTE_GAP : 0},bottom=0,right=0]`,
  };
  const children = regionsOf(chart, null).map(region);
  const graph = { id: "chart", children, edges, layoutOptions };
  const { boxes, routes } = await squarest(graph, stackingEdges(chart));
  return {
    regions: chart.regions.map((_, id) => boxes.get(`r${id}`)!),
    nodes: lines.map((shown, id) => ({ box: boxes.get(`n${id}`)!, lines: shown })),
    arrows: [...bundles].map(([id, labels]) => ({ labels, points: routes.get(id)!, box: boxes.get(`label ${id}`) })),
    definitions,
    extent: boxes.get("chart")!,
  };
}
