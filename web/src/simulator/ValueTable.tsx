// The run of a circuit, which has no diagram: a row for each step, and a column for each signal in view.
import { pixels, useRows } from "./Rows";
import type { Simulation } from "./simulation";
import { isOnSteps, valueAt } from "./traces";

const [HEADER, HEIGHT, WIDTH] = [28, 26, 120];

export function ValueTable({ simulation }: { simulation: Simulation }) {
  const [trace, current] = [simulation.trace.value, simulation.row.value];
  const { pane, view, rows, extent, topOf } = useRows(trace.times.length, HEIGHT, current, HEADER);
  const [first, whole] = [Math.floor(view.left / WIDTH), trace.columns.length * WIDTH];
  const columns = trace.columns.slice(first, Math.ceil((view.left + view.width) / WIDTH));
  const place = (offset: number) => pixels({ left: (first + offset) * WIDTH, width: WIDTH });
  return (
    <div ref={pane} class="sequence scroll fill" role="group" aria-label="Values in each step">
      <header style={pixels({ width: whole, height: HEADER })}>
        {columns.map(({ name }, offset) => (
          <span class="cut" title={name} style={place(offset)}>
            {name}
          </span>
        ))}
      </header>
      <div style={pixels({ width: whole, height: extent })}>
        {rows.map((row) => (
          <p
            key={row}
            class={`mono ${row === current ? "current" : ""}`}
            style={pixels({ top: topOf(row), width: whole, height: HEIGHT })}
            onClick={() => simulation.goTo(row)}
          >
            {columns.map((column, offset) => {
              const at = row - Number(isOnSteps(column));
              const value = valueAt(column, at);
              return (
                <span class={`cut ${value === valueAt(column, at - 1) ? "same" : ""}`} style={place(offset)}>
                  {`${value ?? "–"}`}
                </span>
              );
            })}
          </p>
        ))}
      </div>
    </div>
  );
}
