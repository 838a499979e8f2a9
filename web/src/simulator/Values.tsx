// The variables and clocks in the row that is shown.
import { useState } from "preact/hooks";
import { pixels, useRows } from "./Rows";
import type { Simulation } from "./simulation";
import { isOnSteps, valueAt } from "./traces";

interface Line {
  name: string;
  value?: string;
  /** The value in the row before, if it is another. */
  before?: string;
}

const HEIGHT = 22;

function linesOf({ trace, row, outlook, isSymbolic }: Simulation): Line[] {
  const columns = trace.value.columns.filter(({ kind }) => kind !== "location");
  const variables = columns.map((column) => {
    // An input is shown with the state that it has led to.
    const at = row.value - Number(isOnSteps(column));
    const [value, before] = [valueAt(column, at), valueAt(column, at - 1)];
    return {
      name: column.name,
      value: `${value ?? "–"}`,
      before: before === undefined || before === value ? undefined : `${before}`,
    };
  });
  const { clocks = [], zones = [] } = outlook.value ?? {};
  if (!isSymbolic.value || !zones.length)
    return [...variables, ...clocks.map(([name, value]) => ({ name, value: `${value}` }))];
  return [...variables, ...zones.flatMap((zone, at) => (at ? ["or", ...zone] : zone)).map((name) => ({ name }))];
}

export function Values({ simulation }: { simulation: Simulation }) {
  const [filter, setFilter] = useState("");
  const lines = linesOf(simulation).filter(
    ({ name }) => name === "or" || name.toLowerCase().includes(filter.toLowerCase()),
  );
  const { pane, rows, extent, topOf } = useRows(lines.length, HEIGHT, null);
  return (
    <section class="column fill panel">
      <header class="row">
        <h2 class="heading">Values</h2>
        <input
          class="fill"
          type="search"
          aria-label="Filter values"
          placeholder="Filter"
          value={filter}
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
      </header>
      <div ref={pane} class="rows scroll fill mono">
        <ul aria-label="Values" style={pixels({ height: extent })}>
          {rows.map((row) => {
            const { name, value, before } = lines[row]!;
            const text = value === undefined ? name : `${name} = ${value}`;
            return (
              <li
                key={row}
                class={`reading row ${before === undefined ? "" : "changed"}`}
                title={before === undefined ? text : `${text}, was ${before}`}
                style={pixels({ top: topOf(row), height: HEIGHT })}
              >
                <span class="cut">{name}</span>
                {value !== undefined && <b class="cut">{` = ${value}`}</b>}
              </li>
            );
          })}
        </ul>
      </div>
    </section>
  );
}
