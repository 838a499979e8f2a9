// The trace of a check as waveforms.
import { useMemo, useState } from "preact/hooks";
import type { Column, Trace } from "../library";
import { type Wave, extremes, valueAt } from "./painting";
import { Axis, WaveRow, Waves } from "./Waves";

const MOST_ROWS = 80;

export function waveOf({ changes, kind }: Column): Wave {
  const isDerived = kind === "define";
  if (changes.every(([, value]) => typeof value === "boolean")) return { kind: "boolean", changes, isDerived };
  if (changes.some(([, value]) => value === "" || Number.isNaN(Number(value))))
    return { kind: "text", changes, isDerived };
  return { kind: "number", changes, isDerived, range: extremes(changes, [0, 0]) };
}

/** A row that cannot be changed. */
export function ColumnRow({ axis, length, column }: { axis: Axis; length: number; column: Column }) {
  const wave = useMemo(() => waveOf(column), [column.changes]);
  return (
    <WaveRow axis={axis} length={length} name={column.name} wave={wave}>
      <code class="fill">{column.name}</code>
      <output class="mono dim">{String(valueAt(column.changes, axis.cursor.value))}</output>
    </WaveRow>
  );
}

export function TraceWaves({ trace }: { trace: Trace }) {
  const [axis, [filter, setFilter]] = [useMemo(() => new Axis(), [trace]), useState("")];
  const rank = ({ relevance }: Column) => (relevance === "named" ? 0 : 1);
  const columns = trace.columns
    .filter(({ name, relevance }) =>
      filter ? name.toLowerCase().includes(filter.toLowerCase()) : relevance !== "aside",
    )
    .toSorted((one, other) => rank(one) - rank(other))
    .slice(0, MOST_ROWS);
  return (
    <figure class="field" aria-label="Waveforms">
      <Waves axis={axis} length={trace.times.length} loop={trace.loop}>
        {columns.map((column) => (
          <ColumnRow key={column.name} axis={axis} length={trace.times.length} column={column} />
        ))}
      </Waves>
      {(filter || columns.length < trace.columns.length) && (
        <input
          aria-label="Find a signal"
          placeholder={`Find any of the ${trace.columns.length} signals`}
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
    </figure>
  );
}
