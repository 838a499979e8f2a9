// An automaton in SVG. Each part carries its key, so that one listener can tell what is under the pointer.
import "./picture.css";
import type { VNode } from "preact";
import type { Point } from "../ui/Canvas";
import type { Problem } from "../workspace/document";
import {
  type Label,
  type Node,
  type Part,
  type Template,
  describe,
  isKnown,
  keyOf,
  ownersOf,
  titleOf,
} from "./drawing";
import { LINE_HEIGHT, arrowAlong, boxOf, centreOf, isDrawn, linesOf, radiusOf, visibleRoute } from "./geometry";

interface Props {
  scene: Template;
  /** Both by the keys of parts. */
  selected?: Set<string>;
  problems?: Map<string, Problem[]>;
}

export function partAt(target: EventTarget | null): Part | undefined {
  const key = target instanceof Element && target.closest("[data-part]")?.getAttribute("data-part");
  return key ? (JSON.parse(key) as Part) : undefined;
}

export function severityOf(problems: Problem[] = []): "error" | "warning" | "" {
  if (problems.length === 0) return "";
  return problems.some(({ severity }) => severity === "error") ? "error" : "warning";
}

export function Arrow({ route }: { route: Point[] }) {
  const { line, head } = arrowAlong(route);
  return (
    <>
      <path class="halo on-screen" d={line} />
      <path class="line" d={line} />
      <path class="head" d={head} />
    </>
  );
}

function NodeShape({ node, isInitial }: { node: Node; isInitial: boolean }) {
  const [{ x, y }, radius] = [centreOf(node), radiusOf(node)];
  const letter = node.is_committed ? "C" : node.is_urgent && "U";
  return (
    <>
      <circle class="halo on-screen" cx={x} cy={y} r={radius + 5} />
      <circle class="body" cx={x} cy={y} r={radius} />
      {isInitial && <circle class="initial" cx={x} cy={y} r={radius - 3.5} />}
      {letter && (
        <text class="letter" x={x} y={y}>
          {letter}
        </text>
      )}
    </>
  );
}

function LabelShape({ label }: { label: Label }) {
  const { x, y, width, height } = boxOf(label.field.text, label.at);
  return (
    <>
      <rect class="halo on-screen" x={x - 2} y={y} width={width + 4} height={height} rx={3} />
      {linesOf(label.field.text).map((line, index) => (
        <text x={x} y={y + (index + 0.75) * LINE_HEIGHT}>
          {line}
        </text>
      ))}
    </>
  );
}

export function Picture({ scene, selected, problems }: Props) {
  const shape = (part: Part, name: string, classes: string, color: string | null, content: VNode) => {
    const key = keyOf(part);
    const found = problems?.get(key);
    return (
      <g
        key={key}
        data-part={key}
        role="img"
        aria-label={name}
        aria-invalid={severityOf(found) === "error" || undefined}
        class={`${classes} ${selected?.has(key) ? "selected" : ""} ${found ? `has-${severityOf(found)}` : ""}`}
        style={color ? { "--paint": color } : undefined}
      >
        {found && <title>{found.map(({ message }) => message).join("\n")}</title>}
        {content}
      </g>
    );
  };
  const edges = scene.edges.map((edge, index) =>
    shape({ edge: index }, describe(scene, edge), "edge", edge.color, <Arrow route={visibleRoute(scene, edge)} />),
  );
  const nodes = scene.nodes.map((node) => {
    const content = <NodeShape node={node} isInitial={node.id === scene.initial} />;
    const classes = node.is_branchpoint ? "node branchpoint" : "node";
    return shape({ node: node.id }, describe(scene, node), classes, node.color, content);
  });
  const labels = ownersOf(scene).flatMap(([part, owner]) =>
    owner.labels.filter(isDrawn).map((label) => {
      const { kind, field } = label;
      const classes = `label is-${isKnown(kind) ? kind : "comments"}`;
      return shape({ ...part, kind }, `${titleOf(kind)} ${field.text}`, classes, null, <LabelShape label={label} />);
    }),
  );
  return (
    <g class="automaton">
      <g>{edges}</g>
      <g>{labels}</g>
      <g>{nodes}</g>
    </g>
  );
}
