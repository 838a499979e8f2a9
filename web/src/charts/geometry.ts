// Where the elements of a diagram are, and the room that their texts need.
import type { ElkNode } from "elkjs/lib/elk-api.js";
import type { Point } from "../ui/Canvas";
import { layOut } from "../ui/layout";

export interface Size {
  width: number;
  height: number;
}
export type Box = Point & Size;

/** These agree with charts.css. */
export const [LINE, HEAD, PADDING] = [14, 26, 10];
const FONTS = { name: "600 12.5px Inter, system-ui, sans-serif", code: "11px var(--mono)" };
/** Widths grow in such steps, so that most typing moves nothing. */
const GRAIN = 12;
const LONGEST_NAME = 32;
const REMEMBERED_LAYOUTS = 64;

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
let mono: string | undefined;

export function widthOf(texts: string[], font: keyof typeof FONTS = "code"): number {
  mono ??= getComputedStyle(document.documentElement).getPropertyValue("--mono").replace(/\s+/g, " ");
  if (ruler) ruler.font = FONTS[font].replace("var(--mono)", mono);
  return Math.max(0, ...texts.map((text) => ruler?.measureText(text).width ?? 0));
}

export const rounded = (width: number) => Math.ceil(width / GRAIN) * GRAIN;

/** At most so many lines of so many characters. An ellipsis shows where something is left out. */
export function shortened(lines: string[], most: number, length: number): string[] {
  return lines.slice(0, Math.max(0, most)).map((line, position) => {
    const [letters, hidesMore] = [Array.from(line), position === most - 1 && lines.length > most];
    return letters.length > length || hidesMore ? `${letters.slice(0, Math.max(0, length - 1)).join("")}…` : line;
  });
}

/** Generated names can be very long, and often differ only at one end. */
export function shortName(name: string): string {
  const letters = Array.from(name);
  return letters.length > LONGEST_NAME
    ? [...letters.slice(0, LONGEST_NAME - 9), "…", ...letters.slice(-8)].join("")
    : name;
}

/** Of a box with a name and lines below it. */
export function cardSize(name: string, lines: string[]): Size {
  const width = rounded(Math.max(widthOf([shortName(name)], "name"), widthOf(lines)) + 2 * PADDING);
  return { width: Math.max(width, 60), height: lines.length ? HEAD + lines.length * LINE + 9 : HEAD + 6 };
}

export function around(boxes: Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const [right, bottom] = [boxes.map((box) => box.x + box.width), boxes.map((box) => box.y + box.height)];
  return boxes.length
    ? { x, y, width: Math.max(...right) - x, height: Math.max(...bottom) - y }
    : { x: 0, y: 0, width: 0, height: 0 };
}

export interface Arrangement {
  /** Of nodes, ports and labels, by their ids. */
  boxes: Map<string, Box>;
  routes: Map<string, Point[]>;
}

const layouts = new Map<string, Promise<Arrangement>>();

/** The edges must all belong to the root. A graph that has been arranged lately is not arranged again. */
export function arrange(graph: ElkNode): Promise<Arrangement> {
  const key = JSON.stringify(graph);
  const absolute = { "elk.json.shapeCoords": "ROOT", "elk.json.edgeCoords": "ROOT" };
  const layout =
    layouts.get(key) ?? layOut({ ...graph, layoutOptions: { ...graph.layoutOptions, ...absolute } }).then(collect);
  layouts.delete(key);
  layouts.set(key, layout);
  [...layouts.keys()].slice(0, -REMEMBERED_LAYOUTS).forEach((old) => layouts.delete(old));
  return layout;
}

function collect(root: ElkNode): Arrangement {
  const [boxes, routes] = [new Map<string, Box>(), new Map<string, Point[]>()];
  const note = ({ id = "", x = 0, y = 0, width = 0, height = 0 }: Partial<ElkNode>) =>
    boxes.set(id, { x, y, width, height });
  const visit = (node: ElkNode) => {
    [node, ...(node.ports ?? [])].forEach(note);
    node.children?.forEach(visit);
  };
  visit(root);
  for (const { id, sections = [], labels = [] } of root.edges ?? []) {
    routes.set(
      id,
      sections.flatMap((section) => [section.startPoint, ...(section.bendPoints ?? []), section.endPoint]),
    );
    labels.forEach(note);
  }
  return { boxes, routes };
}
