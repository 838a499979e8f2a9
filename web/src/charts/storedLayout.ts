// Arranges a Yakindu chart as it was drawn. The file leaves out what its editor works out, such as most sizes.
import { type ChartLayout, REGION_HEAD, definitionsOf, nodeSize, stateLines } from "./chartLayout";
import { type Chart, nodesOf, regionsOf } from "./diagrams";
import { type Box, HEAD, LINE, PADDING, type Size, around, shortened, widthOf } from "./geometry";
import { storedArrows } from "./storedArrows";

const MARGIN = 7;

export function hasStoredLayout(chart: Chart): boolean {
  const placed = [...chart.nodes, ...chart.regions.filter(({ parent }) => parent === null)];
  return placed.length > 0 && placed.every(({ bounds }) => bounds !== null);
}

/** It knows its size before it is put somewhere. */
interface Piece extends Size {
  put(box: Box): void;
}

export function storedLayout(chart: Chart): ChartLayout {
  const [regions, nodes] = [[] as Box[], [] as ChartLayout["nodes"]];
  const region = (id: number): Piece => {
    const inner = nodesOf(chart, id).map((one) => ({ ...chart.nodes[one]!.bounds!, ...node(one) }));
    const content = around([{ x: 0, y: 0, width: widthOf([chart.regions[id]!.name]), height: 0 }, ...inner]);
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
    const [width, height] = isResizable ? [stored.width ?? natural.width, stored.height ?? natural.height] : [16, 16];
    const lines = fitted(own.lines, width, stored.height ? Math.floor((height - HEAD - 3) / LINE) : 6);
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
      nodes[id] = { box, lines: fitted(own.lines, box.width, 6) };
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
  const [whole, definitions] = [around(tops), definitionsOf(chart)];
  const left = definitions ? definitions.box.width + 20 : 0;
  tops.forEach(({ put, ...box }) => put({ ...box, x: box.x - whole.x + left, y: box.y - whole.y }));
  const size = { width: whole.width + left, height: Math.max(whole.height, definitions?.box.height ?? 0) };
  return { regions, nodes, definitions, size, arrows: storedArrows(chart, nodes) };
}

function fitted(lines: string[], width: number, most: number): string[] {
  return shortened(lines, most, Math.floor((width - 2 * PADDING + 1) / widthOf(["x"])));
}
