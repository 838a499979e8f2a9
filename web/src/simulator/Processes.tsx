// A diagram for each process. Only those in view exist.
import { useLayoutEffect } from "preact/hooks";
import { ProcessDiagram } from "../automata/ProcessDiagram";
import { pixels, useViewport } from "./Rows";
import type { Simulation } from "./simulation";
import { valueAt } from "./traces";

/** Tiles are squeezed to the least height only if that brings them all into view. */
const [LEAST_WIDTH, LEAST_HEIGHT, USUAL_HEIGHT] = [270, 190, 270];

export function Processes({ simulation }: { simulation: Simulation }) {
  const { document, explained, settings } = simulation;
  const [{ pane, view, measure }, trace, row] = [useViewport(), simulation.trace.value, simulation.row.value];
  const processes = trace.columns.filter(({ kind }) => kind === "location");
  const option = simulation.outlook.value?.options[simulation.selected.value ?? -1];
  const selected = option && "action" in option ? option.action.participants : [];
  const moving = selected.length ? selected : (trace.actions[row]?.participants ?? []);
  const across = Math.max(1, Math.min(Math.floor(view.width / LEAST_WIDTH), processes.length));
  const down = Math.max(1, Math.ceil(processes.length / across));
  const fitted = Math.floor(view.height / down);
  const [width, height] = [view.width / across, fitted < LEAST_HEIGHT ? USUAL_HEIGHT : fitted];
  const mover = processes.findIndex(({ name }) => name === moving[0]?.process);
  useLayoutEffect(() => {
    if (mover < 0 || !pane.current) return;
    const top = Math.floor(mover / across) * height;
    pane.current.scrollTop = Math.min(Math.max(pane.current.scrollTop, top + height - view.height), top);
    measure();
  }, [mover, row, view.height > 0]);
  const [first, end] = [Math.floor(view.top / height) * across, Math.ceil((view.top + view.height) / height) * across];
  return (
    <div ref={pane} class="rows scroll fill">
      <div style={pixels({ height: down * height })}>
        {processes.slice(first, end).map((column, offset) => {
          const [{ name }, at, location] = [column, first + offset, `${valueAt(column, row)}`];
          const pointed = name === explained.value ? simulation.pointed.value : undefined;
          return (
            // A tile that comes into view takes over one that leaves, so its drawing need not be made anew.
            <section
              key={at % (across * (Math.ceil(view.height / height) + 1))}
              class={`tile column ${moving.some(({ process }) => process === name) ? "moving" : ""}`}
              aria-label={`Process ${name}`}
              style={pixels({ top: Math.floor(at / across) * height, left: (at % across) * width, width, height })}
            >
              <button
                class="row"
                title="Explain its edges"
                onClick={() => ((explained.value = name), simulation.look())}
              >
                <strong class="cut">{name}</strong>
                <span class="value cut">{location}</span>
              </button>
              <ProcessDiagram
                document={document}
                process={name}
                location={location}
                edge={pointed ?? selected.find(({ process }) => process === name)?.edge}
                settings={settings.value}
              />
            </section>
          );
        })}
      </div>
    </div>
  );
}
