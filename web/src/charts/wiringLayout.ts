// Arranges a composite or an adapter, from what it requires on the left to what it provides on the right.
import type { ElkNode } from "elkjs/lib/elk-api.js";
import type { End, Part, Wiring } from "./diagrams";
import { type Arrangement, PADDING, arrange, cardSize, rounded, shortened, widthOf } from "./geometry";

const [PORT, PORT_ROW] = [9, 20];

export const idOf = ({ part, port }: End) => (port === null ? `${part}` : `${part}.${port}`);
export const partLines = ({ lines }: Part) => shortened(lines, 10, 44);

function node(wiring: Wiring, part: Part, id: number): ElkNode {
  const card = cardSize(part.name, partLines(part));
  const isOnRight = part.ports.map(({ is_provided }, port) => {
    const [sends, receives] = (["source", "target"] as const).map((end) =>
      wiring.links.some((link) => link[end].part === id && link[end].port === port),
    );
    return sends === receives ? is_provided : sends;
  });
  const sides = [false, true].map((side) => part.ports.filter((_, port) => isOnRight[port] === side));
  const names = sides.reduce((sum, ports) => sum + widthOf(ports.map(({ name }) => name)), 0);
  const width = Math.max(card.width, rounded(names + 4 * PADDING));
  const ports = part.ports.map((one, port) => ({
    id: idOf({ part: id, port }),
    x: isOnRight[port] ? width : -PORT,
    y: card.height + 3 + PORT_ROW * sides[Number(isOnRight[port])]!.indexOf(one),
    width: PORT,
    height: PORT,
    layoutOptions: { "elk.port.side": isOnRight[port] ? "EAST" : "WEST" },
  }));
  const height = card.height + PORT_ROW * Math.max(...sides.map((side) => side.length));
  return {
    id: `${id}`,
    width,
    height,
    ports,
    layoutOptions: ports.length ? { "elk.portConstraints": "FIXED_POS" } : {},
  };
}

export function wiringLayout(wiring: Wiring): Promise<Arrangement> {
  return arrange({
    id: "wiring",
    children: wiring.parts.map((part, id) => node(wiring, part, id)),
    edges: wiring.links.map((link, id) => ({
      id: `link ${id}`,
      sources: [idOf(link.source)],
      targets: [idOf(link.target)],
    })),
    layoutOptions: {
      "elk.algorithm": "layered",
      "elk.direction": "RIGHT",
      "elk.spacing.nodeNode": "26",
      "elk.spacing.componentComponent": "26",
      "elk.layered.spacing.nodeNodeBetweenLayers": "36",
      "elk.layered.spacing.edgeNodeBetweenLayers": "18",
      "elk.layered.nodePlacement.strategy": "NETWORK_SIMPLEX",
    },
  });
}
