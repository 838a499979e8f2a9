import { ChevronLeft, ChevronRight, Dices, Download, FolderOpen, Pause, Play, RotateCcw, Square } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { complain, menu } from "../ui/overlays";
import { kindOf } from "./kinds";
import type { Simulation } from "./simulation";

const FORMATS: Record<string, string> = {
  json: "Fusee trace",
  xtr: "UPPAAL trace",
  get: "Gamma trace",
  xml: "NuSMV trace",
  csv: "Table",
  vcd: "Waveform",
};
const READABLE = { automata: ".json,.xtr", charts: ".get", circuit: ".json,.xml,.csv" };

export function Controls({ simulation }: { simulation: Simulation }) {
  const { row, wandering, stepsPerSecond, isSymbolic, cast } = simulation;
  const [[steps, setSteps], picker, kind] = [
    useState(100),
    useRef<HTMLInputElement>(null),
    kindOf(simulation.document),
  ];
  const isIdle = simulation.isReadOnly.value || simulation.errors.value.length > 0 || !cast.value;
  const [stop, isPlaying] = [() => (wandering.value = null), wandering.value?.isPlay];
  const saver = (format: string) => ({
    label: `${FORMATS[format]} (.${format})`,
    action: () => simulation.save(format),
  });
  const time = (label: string, value: boolean) => (
    <Button
      label={label}
      kind="quiet"
      pressed={isSymbolic.value === value}
      onClick={() => ((isSymbolic.value = value), simulation.look())}
    />
  );
  return (
    <div class="toolbar controls">
      <Button label="Restart" icon={RotateCcw} isCompact onClick={() => simulation.restart()} />
      <Button
        label="Back"
        icon={ChevronLeft}
        isCompact
        disabled={row.value === 0}
        onClick={() => simulation.goTo(row.value - 1)}
      />
      <Button
        label="Forward"
        icon={ChevronRight}
        isCompact
        disabled={row.value >= simulation.lastRow}
        onClick={() => simulation.goTo(row.value + 1)}
      />
      <Button
        label={isPlaying ? "Pause" : "Play"}
        icon={isPlaying ? Pause : Play}
        disabled={isIdle}
        onClick={isPlaying ? stop : () => simulation.wander()}
      />
      <input
        type="range"
        aria-label="Speed"
        title={`${stepsPerSecond.value} steps a second`}
        min={0}
        max={6}
        value={Math.log2(stepsPerSecond.value)}
        onInput={({ currentTarget }) => (stepsPerSecond.value = 2 ** currentTarget.valueAsNumber)}
      />
      <input
        type="number"
        aria-label="Number of steps"
        min={1}
        defaultValue={steps}
        onInput={({ currentTarget }) => setSteps(Math.floor(currentTarget.valueAsNumber))}
      />
      {isPlaying === false ? (
        <Button label="Stop" icon={Square} onClick={stop} />
      ) : (
        <Button
          label="Random steps"
          icon={Dices}
          disabled={isIdle || !(steps > 0)}
          onClick={() => simulation.wander(steps)}
        />
      )}
      <span class="fill" />
      {kind === "automata" && (
        <div class="row" role="group" aria-label="Time">
          {time("Concrete", false)}
          {time("Symbolic", true)}
        </div>
      )}
      <Button label="Load trace" icon={FolderOpen} isCompact onClick={() => picker.current?.click()} />
      <Button
        label="Export trace"
        icon={Download}
        isCompact
        disabled={isIdle}
        onClick={(event) => menu(event, cast.value?.formats.map(saver) ?? [])}
      />
      <input
        ref={picker}
        type="file"
        hidden
        accept={READABLE[kind]}
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file)
            simulation
              .load(file)
              .catch(complain)
              .finally(() => (currentTarget.value = ""));
        }}
      />
    </div>
  );
}
