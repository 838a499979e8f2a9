// The simulator: what can come next and the trace on the left, the diagrams in the middle, the values on the right.
import "./simulator.css";
import { effect, untracked } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { InstanceDiagrams } from "../charts/InstanceDiagrams";
import { isConnected } from "../server";
import { Split } from "../ui/Split";
import type { Document } from "../workspace/document";
import { current, documents, listing } from "../workspace/workspace";
import { Controls } from "./Controls";
import { Notices } from "./Notices";
import { Options } from "./Options";
import { Processes } from "./Processes";
import { SequenceChart } from "./SequenceChart";
import { Simulation } from "./simulation";
import { TraceList } from "./TraceList";
import { Values } from "./Values";
import { ValueTable } from "./ValueTable";
import { WhyNot } from "./WhyNot";
import { kindOf } from "./kinds";

/** What the model is made of. Statecharts import other files. */
function sourcesOf(document: Document): unknown[] {
  const isImport = ({ path }: { path: string }) =>
    kindOf(document) === "charts" && path !== document.path && /\.(gcd|ggen|sct|ysc)$/.test(path);
  const stamps = listing.value?.files.filter(isImport).map(({ stamp }) => stamp);
  const texts = documents.value.filter((one) => isImport(one) && one.isUnsaved.value).map((one) => one.text.value);
  return [document.text.value, JSON.stringify([document.settings.value, stamps]), ...texts];
}

/** Opens the model when it is shown and has changed, and the traces that it is handed. */
function useSimulation(document: Document): Simulation {
  const simulation = useMemo(() => new Simulation(document), [document]);
  useEffect(() => {
    let opened: unknown[] = [];
    const stop = effect(() => {
      if (!isConnected.value) opened = [];
      if (!isConnected.value || document.mode.value !== "Simulate" || current.value !== document) {
        simulation.wandering.value = null;
        return;
      }
      const [sources, replay] = [sourcesOf(document), document.replay.value];
      const isStale = sources.length !== opened.length || sources.some((one, at) => one !== opened[at]);
      opened = sources;
      untracked(() => (replay ? simulation.replay(replay) : isStale && simulation.reopen()));
      if (replay) document.replay.value = null;
    });
    return () => (stop(), simulation.close());
  }, [simulation]);
  return simulation;
}

function Charts({ simulation: { document, preview, trace, row } }: { simulation: Simulation }) {
  if (!trace.value.times.length) return null;
  return (
    <InstanceDiagrams document={document} trace={preview.value ?? trace.value} row={preview.value ? 1 : row.value} />
  );
}

export function Simulator({ document }: { document: Document }) {
  const [simulation, kind] = [useSimulation(document), kindOf(document)];
  const Diagrams = kind === "charts" ? Charts : Processes;
  return (
    <div class="simulator column fill">
      <Controls simulation={simulation} />
      <Notices simulation={simulation} />
      <Split size={310}>
        <Split stacked size="48%">
          <Options simulation={simulation} />
          <TraceList simulation={simulation} />
        </Split>
        <Split fixed="second" size={250}>
          {kind === "circuit" ? (
            <ValueTable simulation={simulation} />
          ) : (
            <Split stacked size="64%">
              <Diagrams simulation={simulation} />
              <SequenceChart simulation={simulation} />
            </Split>
          )}
          {kind === "circuit" ? (
            <Values simulation={simulation} />
          ) : (
            <Split stacked size="55%">
              <Values simulation={simulation} />
              <WhyNot simulation={simulation} />
            </Split>
          )}
        </Split>
      </Split>
    </div>
  );
}
