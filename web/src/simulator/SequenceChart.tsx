// A lifeline for each process or region, with the messages between them. Only what is in view exists.
import { useLayoutEffect } from "preact/hooks";
import type { Participant } from "../library";
import { kindOf } from "./kinds";
import { pixels, useRows } from "./Rows";
import type { Simulation } from "./simulation";
import { valueAt } from "./traces";

const [HEADER, HEIGHT, LEAST_WIDTH, LETTER] = [28, 38, 104, 6.6];

function shortened(text: string, width: number): string {
  const most = Math.floor(width / LETTER);
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

function Message({ from, to, label }: { from: number; to: number; label?: string }) {
  const back = from < to ? -6 : 6;
  return (
    <g class="message">
      <path d={`M${from} 13H${to}m${back} -3.5L${to} 13l${back} 3.5`} />
      <text x={from - back} y={10} text-anchor={from < to ? "start" : "end"}>
        {label}
      </text>
    </g>
  );
}

export function SequenceChart({ simulation }: { simulation: Simulation }) {
  const [trace, current] = [simulation.trace.value, simulation.row.value];
  const { pane, view, rows, extent, topOf } = useRows(trace.times.length, HEIGHT, current, HEADER);
  const columns = trace.columns.filter(({ kind }) => kind === "location");
  // Statecharts get their inputs from the left, and send their outputs to the right.
  const isOpen = kindOf(simulation.document) === "charts";
  const names = columns.map(({ name }) => name);
  if (isOpen) names.unshift("Environment");
  const width = Math.max(LEAST_WIDTH, Math.floor(view.width / Math.max(1, names.length)));
  const xOf = (name: string) => (names.indexOf(name) + 0.5) * width;
  const isInView = (name: string) => xOf(name) > view.left - width && xOf(name) < view.left + view.width + width;
  const mover = trace.actions[current]?.participants.find((one) => one.from)?.process;
  useLayoutEffect(() => {
    if (mover && pane.current && Math.abs(xOf(mover) - view.left - view.width / 2) > view.width / 2)
      pane.current.scrollLeft = xOf(mover) - view.width / 2;
  }, [mover]);
  const state = (name: string, text: string) => {
    const label = shortened(text, width - 16);
    const half = (label.length * LETTER) / 2 + 6;
    return (
      label &&
      isInView(name) && (
        <g class="state" transform={`translate(${xOf(name)} 18)`}>
          <rect x={-half} width={2 * half} height={17} rx={8} />
          <text y={12.5}>{label}</text>
        </g>
      )
    );
  };
  const messages = (all: Participant[]) => {
    const [sender, ...receivers] = all;
    if (!isOpen)
      return receivers.map((one, at) => (
        <Message from={xOf(sender!.process)} to={xOf(one.process)} label={at ? "" : sender!.sync?.slice(0, -1)} />
      ));
    const events = (way: string) =>
      all.flatMap((one) => (one.process === way && !one.from ? [one.sync] : [])).join(", ");
    const [inputs, outputs, edge] = [events("in"), events("out"), names.length * width - 4];
    const room = (edge - width / 2) / (inputs && outputs ? 2 : 1) - 12;
    return [
      inputs && <Message from={width / 2} to={width * 1.5 - 4} label={shortened(inputs, room)} />,
      outputs && (
        <text class="output" x={edge} y={11}>
          {shortened(`${outputs} →`, room)}
        </text>
      ),
    ];
  };
  const [shown, whole] = [names.filter(isInView), names.length * width];
  return (
    <div ref={pane} class="sequence scroll fill" role="img" aria-label="Message sequence chart">
      <header style={pixels({ width: whole, height: HEADER })}>
        {shown.map((name) => (
          <span class="cut" title={name} style={pixels({ left: xOf(name) - width / 2, width })}>
            {name}
          </span>
        ))}
      </header>
      <div style={pixels({ width: whole, height: extent })}>
        {rows.map((row) => {
          const participants = trace.actions[row]?.participants ?? [];
          return (
            <svg
              key={row}
              class={row === current ? "current" : ""}
              width={whole}
              height={HEIGHT}
              style={pixels({ top: topOf(row) })}
              onClick={() => simulation.goTo(row)}
            >
              <path class="lifelines" d={shown.map((name) => `M${xOf(name)} 0v${HEIGHT}`).join("")} />
              {messages(participants)}
              {row === 0
                ? columns.map((column) => state(column.name, `${valueAt(column, 0)}`))
                : participants.map(({ process, to }) => state(process, to))}
            </svg>
          );
        })}
      </div>
    </div>
  );
}
