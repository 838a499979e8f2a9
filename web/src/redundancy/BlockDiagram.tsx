// Units by division, with the values of one step of a trace.
import { useMemo } from "preact/hooks";
import type { Value } from "../library";
import { Canvas, type Point } from "../ui/Canvas";

export interface Block {
  name: string;
  title: string;
  kind: "input" | "unit" | "output";
  group: string | null;
  division: number;
  max_delay: number;
  wires: { from: string | null; sent: string; received: string }[];
  outputs: string[];
}

const [WIDTH, HEIGHT, ACROSS, DOWN, PADDING] = [150, 40, 250, 50, 26];

/** Each division is a band, in which a block lies to the right of those that it reads. */
function arranged(blocks: Block[]) {
  const [byName, depths] = [new Map(blocks.map((block) => [block.name, block])), new Map<string, number>()];
  const depth = (block?: Block): number => {
    if (!block) return -1;
    if (!depths.has(block.name)) {
      // A loop ends here.
      depths.set(block.name, 0);
      depths.set(block.name, 1 + Math.max(-1, ...block.wires.map(({ from }) => depth(byName.get(from ?? "")))));
    }
    return depths.get(block.name)!;
  };
  const columns = new Map<string, number>();
  const key = ({ kind, group, title }: Block) => [kind, group, title].join();
  for (const block of blocks) if (!columns.has(key(block))) columns.set(key(block), depth(block));
  const used = [...new Set(columns.values())].sort((one, other) => one - other);
  columns.forEach((column, name) => columns.set(name, used.indexOf(column)));
  const last = 1 + Math.max(0, ...blocks.map((block) => (block.kind === "output" ? 0 : columns.get(key(block))!)));
  const [places, bands] = [new Map<string, Point>(), [] as { division: number; y: number; height: number }[]];
  let y = 0;
  for (const [division, members] of [...Map.groupBy(blocks, (block) => block.division)].sort(
    ([one], [other]) => one - other,
  )) {
    const stacks = Map.groupBy(members, (block) => (block.kind === "output" ? last : columns.get(key(block))!));
    stacks.forEach((stack, column) =>
      stack.forEach(({ name }, row) => places.set(name, { x: column * ACROSS, y: y + PADDING + row * DOWN })),
    );
    const height = PADDING + DOWN * Math.max(...[...stacks.values()].map((stack) => stack.length));
    bands.push({ division, y, height });
    y += height + 14;
  }
  return { places, bands, width: last * ACROSS + WIDTH };
}

interface Props {
  blocks: Block[];
  value: (signal: string) => Value | undefined;
  hasFailed: (block: Block) => boolean;
  /** Whether the requirement speaks of it. */
  isNamed: (signal: string) => boolean;
  selected?: string;
  onSelect: (name: string) => void;
}

export function isDisturbed({ from, sent, received }: Block["wires"][number], value: Props["value"]): boolean {
  const differs = (one?: Value, other?: Value) => one !== undefined && other !== undefined && one !== other;
  return from !== null && ["", "_FAULT"].some((ending) => differs(value(sent + ending), value(received + ending)));
}

export function BlockDiagram({ blocks, value, hasFailed, isNamed, selected, onSelect }: Props) {
  const { places, bands, width } = useMemo(() => arranged(blocks), [blocks]);
  const wires = blocks.flatMap((block) =>
    block.wires.map((wire, at) => {
      const [start, end] = [places.get(wire.from ?? ""), places.get(block.name)!];
      if (!start) return null;
      const [x, y, to] = [
        start.x + WIDTH,
        start.y + HEIGHT / 2,
        end.y + (HEIGHT * (at + 1)) / (block.wires.length + 1),
      ];
      const kinds = [
        value(wire.received) === true && "high",
        isDisturbed(wire, value) && "disturbed",
        block.name === selected && "chosen",
      ];
      return (
        <path
          class={["wire", ...kinds.filter(Boolean)].join(" ")}
          d={`M${x} ${y}C${x + 55} ${y} ${end.x - 55} ${to} ${end.x} ${to}`}
        />
      );
    }),
  );
  return (
    <Canvas name="System" fitKey={blocks.length}>
      <g class="system">
        {bands.map(({ division, y, height }) => (
          <g class="division">
            <rect x={-12} y={y} width={width + 24} height={height} rx={8} />
            <text y={y + 17}>Division {division}</text>
          </g>
        ))}
        {wires}
        {blocks.map((block) => {
          const [{ x, y }, failed, values] = [
            places.get(block.name)!,
            hasFailed(block),
            block.outputs.flatMap((signal) => value(signal) ?? []),
          ];
          const kinds = [
            failed && "failed",
            block.outputs.some(isNamed) && "named",
            block.name === selected && "chosen",
          ];
          const below =
            values.length > 0
              ? values.join(", ")
              : block.max_delay > 0
                ? `delay up to ${block.max_delay}`
                : block.group;
          return (
            <g
              class={["block", block.kind, ...kinds.filter(Boolean)].join(" ")}
              role="button"
              aria-label={`${block.name}${failed ? ", failed" : ""}`}
              transform={`translate(${x} ${y})`}
              onPointerDown={() => onSelect(block.name)}
            >
              <rect width={WIDTH} height={HEIGHT} rx={block.kind === "unit" ? 4 : 18} />
              <text x={WIDTH / 2} y={17} class="title">
                {(failed ? "✗ " : "") + block.title.slice(0, 20)}
              </text>
              <text x={WIDTH / 2} y={32}>
                {below?.slice(0, 24)}
              </text>
            </g>
          );
        })}
      </g>
    </Canvas>
  );
}
