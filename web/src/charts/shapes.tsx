// What the diagrams of statecharts and of composites are both made of.
import "./charts.css";
import type { ComponentChildren } from "preact";
import type { Point } from "../ui/Canvas";
import type { Place } from "./diagrams";
import { type Box, HEAD, LINE, PADDING, shortName } from "./geometry";

/** How the elements look and what a click does. */
export interface Viewer {
  /** Classes of charts.css, and lines for the tip. */
  markOf(place: Place): { classes: string; notes?: string[] } | undefined;
  onPick?(place: Place): void;
}

interface ElementProps {
  viewer: Viewer;
  place: Place;
  class: string;
  label: string;
  /** In full, for the tip. */
  lines?: string[];
  onOpen?: () => void;
  children: ComponentChildren;
}

export function Element({ viewer, place, class: kind, label, lines = [], onOpen, children }: ElementProps) {
  const [mark, { onPick }] = [viewer.markOf(place), viewer];
  return (
    <g
      class={`element ${kind} ${mark?.classes ?? ""}`}
      role={onPick ? "button" : "img"}
      aria-label={label}
      aria-current={/\b(current|active)\b/.test(mark?.classes ?? "") || undefined}
      tabindex={onPick && 0}
      onClick={() => onPick?.(place)}
      onKeyDown={(event) => event.key === "Enter" && (event.preventDefault(), onPick?.(place))}
      onDblClick={onOpen}
    >
      <title>{[label, ...lines, ...(mark?.notes ?? [])].join("\n")}</title>
      {children}
    </g>
  );
}

export function Lines({ x, y, lines }: Point & { lines: string[] }) {
  return (
    <>
      {lines.map((line, position) => (
        <text class="code" x={x} y={y + 11 + position * LINE}>
          {line.replace(/^ +/, (indent) => "\u00a0".repeat(indent.length))}
        </text>
      ))}
    </>
  );
}

/** A box with a name and lines below it. Only the head of one that `isHollow` takes the pointer. */
export function Card({ box, name, lines, isHollow }: { box: Box; name: string; lines: string[]; isHollow?: boolean }) {
  const { x, y, width, height } = box;
  const hasBody = isHollow || lines.length > 0;
  return (
    <>
      <rect class={`shape ${isHollow ? "hollow" : ""}`} x={x} y={y} width={width} height={height} rx={8} />
      {isHollow && <rect class="grip on-screen" x={x} y={y} width={width} height={HEAD} />}
      <text class="name" x={x + width / 2} y={y + (hasBody ? HEAD : height) / 2 + 4.5}>
        {shortName(name)}
      </text>
      {hasBody && <path class="rule" d={`M${x + 1} ${y + HEAD}h${width - 2}`} />}
      <Lines x={x + PADDING} y={y + HEAD + 4} lines={lines} />
    </>
  );
}

const [BEND, TIP] = [7, 8];

function towards(from: Point, to: Point, length: number): string {
  const share = Math.min(0.5, length / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
  return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
}

/** With round bends, and a head unless it `isPlain`. */
export function Line({ points, isPlain }: { points: Point[]; isPlain?: boolean }) {
  const [before, last] = points.slice(-2);
  if (!before || !last) return null;
  const path = points.map((point, position) => {
    const [previous, next, here] = [points[position - 1], points[position + 1], `${point.x} ${point.y}`];
    if (!previous || !next) return `${previous ? "L" : "M"}${here}`;
    return `L${towards(point, previous, BEND)}Q${here} ${towards(point, next, BEND)}`;
  });
  const angle = (Math.atan2(last.y - before.y, last.x - before.x) * 180) / Math.PI;
  return (
    <>
      <path class="grip on-screen" d={path.join("")} />
      <path class="line" d={path.join("")} />
      {!isPlain && (
        <path class="head" d={`M0 0l${-TIP} -3.5v7z`} transform={`translate(${last.x} ${last.y}) rotate(${angle})`} />
      )}
    </>
  );
}
