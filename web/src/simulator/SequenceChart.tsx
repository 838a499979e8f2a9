// A lifeline for each process or region, with the messages between them. Only what is in view exists.
import { useLayoutEffect } from "preact/hooks";
import type { Participant } from "../library";
import { kindOf } from "./kinds";
import { pixels, useRows } from "./Rows";
import type { Simulation } from "./simulation";
import { valueAt } from "./traces";

const [HEADER, LEAST_WIDTH, LETTER] = [28, 104, 6.6];

function shortened(text: string, width: number): string {
  const most = Math.floor(width / LETTER);
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

function Message({ from, to, label, labelAt }: { from: number; to: number; label?: string; labelAt?: number }) {
  const back = from < to ? -6 : 6;
  return (
    <g class="message">
      <path d={`M${from} 13H${to}m${back} -3.5L${to} 13l${back} 3.5`} />
      <text x={labelAt ?? from - back} y={labelAt ? 16 : 10} text-anchor={labelAt || from < to ? "start" : "end"}>
        {label}
      </text>
    </g>
  );
}

export function SequenceChart({ simulation }: { simulation: Simulation }) {
  const [trace, current] = [simulation.trace.value, simulation.row.value];
  // Statecharts exchange events with their environment, and each cycle needs room for them.
  const isOpen = kindOf(simulation.document) === "charts";
  const height = isOpen ? 52 : 38;
  const { pane, view, rows, extent, topOf } = useRows(trace.times.length, height, current, HEADER);
  const columns = trace.columns.filter(({ kind }) => kind === "location");
  const names = columns.map(({ name }) => name);
  if (isOpen) names.unshift("Environment");
  const longest = Math.min(2 * LEAST_WIDTH, Math.max(...names.map(({ length }) => Math.ceil(length * LETTER) + 24)));
  const width = Math.max(LEAST_WIDTH, longest, Math.floor(view.width / Math.max(1, names.length)));
  const xOf = (name: string) => (names.indexOf(name) + 0.5) * width;
  const isInView = (name: string) => xOf(name) > view.left - width && xOf(name) < view.left + view.width + width;
  const mover = trace.actions[current]?.participants.find((one) => one.from)?.process;
  useLayoutEffect(() => {
    if (mover && !isOpen && pane.current && Math.abs(xOf(mover) - view.left - view.width / 2) > view.width / 2)
      pane.current.scrollLeft = xOf(mover) - view.width / 2;
  }, [mover]);
  const state = (name: string, text: string) => {
    const label = shortened(text, width - 16);
    const half = (label.length * LETTER) / 2 + 6;
    return (
      label &&
      isInView(name) && (
        <g class="state" transform={`translate(${xOf(name)} ${height - 20})`}>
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
    // A trace does not say which region an event is for, so the arrows end between the lifelines.
    const stub = (label: string, from: number, to: number) =>
      label && <Message from={from} to={to} label={label} labelAt={width + 4} />;
    return [
      stub(events("in"), width / 2, width),
      <g class="output" transform="translate(0 12)">
        {stub(events("out"), width, width / 2)}
      </g>,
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
              height={height}
              style={pixels({ top: topOf(row) })}
              onClick={() => simulation.goTo(row)}
            >
              <path class="lifelines" d={shown.map((name) => `M${xOf(name)} 0v${height}`).join("")} />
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
