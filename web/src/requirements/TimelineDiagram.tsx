import type { Timeline } from "./project";

const WORDS = { always: "true", never: "false", once: "true at least once", "not always": "false at least once" };
const [LEFT, SCALE] = [70, 4.6];

/** A typical run. */
export function TimelineDiagram({ timeline: { mode, scope, marks, duties } }: { timeline: Timeline }) {
  const band = (kind: string, [from, to]: [number, number], y: number, text: string) => (
    <g class={kind}>
      <rect x={LEFT + from * SCALE} y={y} width={(to - from) * SCALE} height={20} rx={3} />
      <text x={LEFT + from * SCALE + 5} y={y + 14}>
        {text}
      </text>
    </g>
  );
  return (
    <svg class="timeline" viewBox="0 0 570 104" role="img" aria-label="Timeline">
      {[mode ? "mode" : "", "scope", "response"].map((name, at) => (
        <text class="name" y={34 + 27 * at}>
          {name}
        </text>
      ))}
      {mode && band("in-mode", mode[1], 20, mode[0])}
      {scope.map((stretch) => band("in-scope", stretch, 47, ""))}
      {duties.map(([duty, stretch]) => band(`duty-${duty.replace(" ", "-")}`, stretch, 74, WORDS[duty]))}
      {marks.map(([text, at]) => (
        <g class="moment" transform={`translate(${LEFT + at * SCALE})`}>
          <path d="M0 2V100" />
          <text x={4} y={11}>
            {text.length > 22 ? `${text.slice(0, 21)}…` : text}
          </text>
        </g>
      ))}
    </svg>
  );
}
