// The diagram of one component of a file, with the tabs that choose it.
import type { Signal } from "@preact/signals";
import { Sparkles } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { Canvas } from "../ui/Canvas";
import { complain } from "../ui/overlays";
import type { Document } from "../workspace/document";
import { open } from "../workspace/workspace";
import { ChartPicture } from "./ChartPicture";
import { type Diagram, type Drawing, type Place, useDrawing } from "./diagrams";
import { chartLayout, useArranged } from "./layouts";
import { marksOf, shifted, shifting } from "./marks";
import { hasStoredLayout } from "./storedLayout";
import { wiringLayout } from "./wiringLayout";
import { WiringPicture } from "./WiringPicture";

interface Props {
  document: Document;
  /** The diagram follows it. */
  cursor: Signal<number | undefined>;
  /** Buttons for the toolbar. */
  children: ComponentChildren;
}

function Trouble({ document, error }: { document: Document; error: NonNullable<Drawing["error"]> }) {
  const place = error.line && `${error.file === document.path ? "Line " : `${error.file}:`}${error.line}: `;
  return (
    <p class="chart-trouble cut" role="note" title={error.message}>
      {place}
      {error.message}
    </p>
  );
}

export function DiagramPane({ document, cursor, children }: Props) {
  const { good, error } = useDrawing(document);
  const [[chosen, choose], [isAutomatic, setAutomatic]] = [useState(Infinity), useState(false)];
  const declared = good?.diagrams.declared.map((id) => good.diagrams.components[id]!) ?? [];
  const diagram = declared[Math.min(chosen, declared.length - 1)];
  useEffect(() => {
    if (!good || !cursor.value) return;
    const offset = shifting(document.text.peek(), good.text)(cursor.value);
    const position = declared.findLastIndex(({ place }) => place.from <= offset);
    if (position >= 0) choose(position);
  }, [cursor.value, declared.length]);
  const { arranged, failure } = useArranged(async () => {
    if (!good || !diagram) return undefined;
    const chart = diagram.chart && (await chartLayout(diagram.chart, { isAutomatic }));
    return { ...good, diagram, isAutomatic, chart, wiring: diagram.wiring && (await wiringLayout(diagram.wiring)) };
  }, [diagram, isAutomatic]);

  const picture = (shown: NonNullable<typeof arranged>) => {
    const { chart, wiring } = shown.diagram;
    const marks = marksOf(shown.diagram, shown.text, document, cursor.value);
    const onPick = (place: Place) => {
      if (place.file === document.path) document.show(shifted(place, shifting(shown.text, document.text.peek())));
      else open(place.file, { from: place.from, to: place.to }).catch(complain);
    };
    const onOpen = (id: number) => {
      const [position, { place }] = [shown.diagrams.declared.indexOf(id), shown.diagrams.components[id] as Diagram];
      if (position >= 0) choose(position);
      // The name of a Yakindu chart is not worth showing its XML for.
      if (/\.gcd$/i.test(place.file)) onPick(place);
      else open(place.file).catch(complain);
    };
    const viewer = { markOf: (place: Place) => marks.get(place), onPick };
    if (chart && shown.chart) return <ChartPicture chart={chart} layout={shown.chart} viewer={viewer} />;
    return wiring && shown.wiring && <WiringPicture {...{ wiring, viewer, onOpen }} layout={shown.wiring} />;
  };
  const size = arranged?.chart?.extent ?? arranged?.wiring?.boxes.get("wiring");
  return (
    <section class="chart-pane column fill" aria-label="Diagram">
      <div class="toolbar">
        <div class="chart-tabs row fill" role="tablist" aria-label="Component">
          {declared.map((one, position) => (
            <button role="tab" title={one.kind} aria-selected={one === diagram} onClick={() => choose(position)}>
              {one.name}
            </button>
          ))}
        </div>
        {diagram?.chart && hasStoredLayout(diagram.chart) && (
          <Button
            label="Automatic layout"
            icon={Sparkles}
            isCompact
            pressed={isAutomatic}
            onClick={() => setAutomatic(!isAutomatic)}
          />
        )}
        {children}
      </div>
      <div class={`chart-view column fill ${error ? "stale" : ""}`}>
        {arranged ? (
          <Canvas
            name={arranged.diagram.name}
            fitKey={`${arranged.diagram.name} ${arranged.isAutomatic}`}
            sizeKey={`${size?.width} ${size?.height}`}
          >
            {picture(arranged)}
          </Canvas>
        ) : (
          <p class="empty">
            {failure ??
              (error ? "The diagram appears once the errors are mended." : undefined) ??
              (good && !diagram ? "This file declares no statechart or composite." : "")}
          </p>
        )}
        {error && <Trouble document={document} error={error} />}
      </div>
    </section>
  );
}
