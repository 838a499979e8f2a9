import { ListBox } from "./Rows";
import type { Simulation } from "./simulation";
import { summary } from "./traces";

export function TraceList({ simulation }: { simulation: Simulation }) {
  const [trace, steps] = [simulation.trace.value, Math.max(0, simulation.lastRow)];
  const line = (row: number) => {
    const [text, time] = [summary(trace, row), trace.times[row]];
    return (
      <>
        <span class={`number dim ${row >= (trace.loop ?? Infinity) ? "looping" : ""}`}>{row}</span>
        <span class="fill cut" title={text}>
          {text}
        </span>
        {row === trace.loop && <span class="fails">loop</span>}
        {trace.actions.length > 0 && (
          <span class="mono dim" title="Time">
            {typeof time === "number" ? +time.toFixed(3) : time}
          </span>
        )}
      </>
    );
  };
  return (
    <section class="column fill panel">
      <header class="row">
        <h2 class="heading fill">Trace</h2>
        <span class="dim">{`Step ${simulation.row.value} of ${steps}`}</span>
      </header>
      <ListBox
        label="Trace"
        count={trace.times.length}
        height={26}
        current={simulation.row.value}
        onSelect={(row) => simulation.goTo(row)}
      >
        {line}
      </ListBox>
    </section>
  );
}
