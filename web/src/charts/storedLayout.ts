// Arranges a Yakindu chart as it was drawn. The file leaves out what its editor works out, such as most sizes.
import { type ChartLayout, NOTE_GAP, REGION_HEAD, definitionsOf, nodeSize, stateLines } from "./chartLayout";
import { type Bounds, type Chart, nodesOf, regionsOf } from "./diagrams";
import { type Box, HEAD, LINE, PADDING, type Size, around, shortName, shortened, widthOf } from "./geometry";
import { storedArrows } from "./storedArrows";

const MARGIN = 7;
/** Our texts take more room than those of Yakindu's editor. */
const SCALE = 1.25;

export function hasStoredLayout(chart: Chart): boolean {
  const placed = [...chart.nodes, ...chart.regions.filter(({ parent }) => parent === null)];
  return placed.length > 0 && placed.every(({ bounds }) => bounds !== null);
}

/** It knows its size before it is put somewhere. */
interface Piece extends Size {
  put(box: Box): void;
}

function enlarged(chart: Chart): Chart {
  const grown = <Item extends { bounds: Bounds | null }>(item: Item): Item => {
    if (!item.bounds) return item;
    const { x, y, width, height } = item.bounds;
    const bounds = { x: x * SCALE, y: y * SCALE, width: width && width * SCALE, height: height && height * SCALE };
    return { ...item, bounds };
  };
  const transitions = chart.transitions.map(({ route, ...rest }) => ({
    ...rest,
    route: route && { ...route, points: route.points.map((point) => point.map((one) => one * SCALE) as typeof point) },
  }));
  return { ...chart, regions: chart.regions.map(grown), nodes: chart.nodes.map(grown), transitions };
}

export function storedLayout(drawn: Chart): ChartLayout {
  const chart = enlarged(drawn);
  const [regions, nodes] = [[] as Box[], [] as ChartLayout["nodes"]];
  const region = (id: number): Piece => {
    const inner = nodesOf(chart, id).map((one) => ({ ...chart.nodes[one]!.bounds!, ...node(one) }));
    const content = around([{ x: 0, y: 0, width: widthOf([shortName(chart.regions[id]!.name)]), height: 0 }, ...inner]);
    const put = (box: Box) => {
      regions[id] = box;
      const [x, y] = [box.x + MARGIN - content.x, box.y + REGION_HEAD - content.y];
      inner.forEach(({ put, ...one }) => put({ ...one, x: x + one.x, y: y + one.y }));
    };
    return { width: content.width + 2 * MARGIN, height: content.height + REGION_HEAD + MARGIN, put };
  };
  const node = (id: number): Piece => {
    const [own, inner] = [chart.nodes[id]!, regionsOf(chart, id).map(region)];
    const [natural, stored] = [nodeSize(own, stateLines(own)), own.bounds!];
    if (inner.length) return composite(id, inner, natural);
    const isResizable = ["state", "fork", "join"].includes(own.kind);
    const [width, height] = isResizable ? [stored.width ?? natural.width, stored.height ?? natural.height] : [19, 19];
    const lines = fitted(own.lines, width, Math.floor((height - HEAD - 6) / LINE));
    return { width, height, put: (box) => (nodes[id] = { box, lines }) };
  };
  const composite = (id: number, inner: Piece[], head: Size): Piece => {
    const own = chart.nodes[id]!;
    const stored = { width: own.bounds!.width ?? head.width, height: own.bounds!.height ?? head.height };
    const sum = (side: keyof Size) => inner.reduce((total, piece) => total + piece[side], 0);
    const most = (side: keyof Size) => Math.max(...inner.map((piece) => piece[side]));
    const grown = (width: number, height: number) => ({
      width: Math.max(stored.width, width),
      height: Math.max(stored.height, head.height + height),
    });
    const [row, column] = [grown(sum("width"), most("height")), grown(most("width"), sum("height"))];
    const isRow = own.bounds!.width === null || row.width * row.height <= column.width * column.height;
    const put = (box: Box) => {
      nodes[id] = { box, lines: fitted(own.lines, box.width, stateLines(own).length) };
      const free = { ...box, y: box.y + head.height, height: box.height - head.height };
      const [axis, side] = isRow ? (["x", "width"] as const) : (["y", "height"] as const);
      const spare = (free[side] - sum(side)) / inner.length;
      for (const piece of inner) {
        piece.put({ ...free, [side]: piece[side] + spare });
        free[axis] += piece[side] + spare;
      }
    };
    return { ...(isRow ? row : column), put };
  };
  const tops = regionsOf(chart, null).map((id) => {
    const [piece, { x, y, width, height }] = [region(id), chart.regions[id]!.bounds!];
    return { ...piece, x, y, width: Math.max(piece.width, width ?? 0), height: Math.max(piece.height, height ?? 0) };
  });
  tops.forEach(({ put, ...box }) => put(box));
  const [arrows, definitions] = [storedArrows(chart, nodes), definitionsOf(chart)];
  const bends = arrows.flatMap(({ points }) => points.map((point) => ({ ...point, width: 0, height: 0 })));
  const extent = around([...tops, ...bends, ...arrows.flatMap(({ box }) => box ?? [])]);
  if (!definitions) return { regions, nodes, arrows, extent };
  Object.assign(definitions.box, { x: extent.x - definitions.box.width - NOTE_GAP, y: extent.y });
  return { regions, nodes, arrows, definitions, extent: around([extent, definitions.box]) };
}

function fitted(lines: string[], width: number, most: number): string[] {
  const length = Math.max(1, Math.floor((width - 2 * PADDING + 1) / widthOf(["x"])));
  const wrapped = lines.flatMap((line) => line.match(new RegExp(`\\S.{0,${length - 1}}(?=\\s|$)|\\S+`, "g")) ?? []);
  return shortened(wrapped.length <= most ? wrapped : lines, most, length);
}
