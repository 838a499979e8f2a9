import type { VNode } from "preact";
import { type Arrow, type ChartLayout, LABEL_GAP } from "./chartLayout";
import { type Chart, type Node, regionsOf } from "./diagrams";
import { type Box, LINE, shortName } from "./geometry";
import { Card, Element, Line, Lines, type Viewer } from "./shapes";

interface Props {
  chart: Chart;
  layout: ChartLayout;
  viewer: Viewer;
}

const kindOf = (node: Node) => node.kind.replace("_", " ");

function Pseudostate({ node: { kind }, box: { x, y, width, height } }: { node: Node; box: Box }) {
  const [cx, cy, r] = [x + width / 2, y + height / 2, Math.min(width, height) / 2];
  if (kind === "fork" || kind === "join") return <rect class="solid" {...{ x, y, width, height }} rx={2} />;
  if (kind === "choice" || kind === "merge")
    return <path class={kind === "merge" ? "solid" : "shape"} d={`M${cx} ${y}l${r} ${r} ${-r} ${r} ${-r} ${-r}z`} />;
  const sign = { shallow_history: "H", deep_history: "H*", exit: "×" }[kind as string];
  return (
    <>
      <circle class={kind === "initial" ? "solid" : "shape"} cx={cx} cy={cy} r={r} />
      {kind === "final" && <circle class="solid" cx={cx} cy={cy} r={r - 3.5} />}
      {sign && (
        <text class="name sign" x={cx} y={cy + 3.7}>
          {sign}
        </text>
      )}
    </>
  );
}

/** The line belongs to the first of its transitions that is marked, or else to the first. */
function Transitions({ chart, viewer, arrow }: Omit<Props, "layout"> & { arrow: Arrow }) {
  const { points, labels, box } = arrow;
  const owner = labels.find(({ transition }) => viewer.markOf(chart.transitions[transition]!.place)) ?? labels[0];
  const nameOf = (node: number) => chart.nodes[node]!.name || kindOf(chart.nodes[node]!);
  let next = box?.y ?? 0;
  return (
    <>
      {labels.map((label) => {
        const [{ source, target, lines, place }, y] = [chart.transitions[label.transition]!, next];
        const height = label.lines.length * LINE;
        next += height + LABEL_GAP;
        return (
          <Element {...{ viewer, place, lines }} class="transition" label={`${nameOf(source)} → ${nameOf(target)}`}>
            {label === owner && <Line points={points} />}
            {box && <rect class="grip on-screen" x={box.x} y={y} width={box.width} height={height} />}
            {box && label !== labels[0] && <path class="rule" d={`M${box.x + 3} ${y - 2}h${box.width - 12}`} />}
            {box && <Lines x={box.x + 3} y={y} lines={label.lines} />}
          </Element>
        );
      })}
    </>
  );
}

export function ChartPicture({ chart, layout, viewer }: Props) {
  const region = (id: number): VNode => {
    const [{ name, parent, place }, { x, y, width, height }] = [chart.regions[id]!, layout.regions[id]!];
    const kind = parent === null ? "top" : regionsOf(chart, parent).length > 1 ? "orthogonal" : "lone";
    return (
      <>
        <Element viewer={viewer} place={place} class={`region ${kind}`} label={`region ${name}`}>
          <rect class="area" {...{ x, y, width, height }} rx={8} />
          <Lines x={x + 8} y={y + 3} lines={[shortName(name)]} />
        </Element>
        {chart.nodes.map((one, position) => one.region === id && node(one, position))}
      </>
    );
  };
  const node = (one: Node, id: number): VNode => {
    const [{ box, lines }, regions] = [layout.nodes[id]!, regionsOf(chart, id)];
    return (
      <>
        <Element viewer={viewer} place={one.place} class="node" label={`${kindOf(one)} ${one.name}`} lines={one.lines}>
          {one.kind === "state" ? (
            <Card box={box} name={one.name} lines={lines} isHollow={regions.length > 0} />
          ) : (
            <Pseudostate node={one} box={box} />
          )}
        </Element>
        {regions.map(region)}
      </>
    );
  };
  return (
    <g class="chart-picture">
      {layout.definitions && (
        <g class="note">
          <title>{chart.definitions.join("\n")}</title>
          <Card name="definitions" {...layout.definitions} />
        </g>
      )}
      {regionsOf(chart, null).map(region)}
      {layout.arrows.map((arrow) => (
        <Transitions chart={chart} viewer={viewer} arrow={arrow} />
      ))}
    </g>
  );
}
