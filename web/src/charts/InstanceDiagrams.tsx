import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Trace } from "../library";
import { Canvas, type Point } from "../ui/Canvas";
import type { Document } from "../workspace/document";
import { columnsOf, highlights } from "./activity";
import type { ChartLayout } from "./chartLayout";
import { ChartPicture } from "./ChartPicture";
import { type Chart, type Diagrams, type Place, useDrawing } from "./diagrams";
import { type Size, widthOf } from "./geometry";
import { chartLayout, useArranged } from "./layouts";

interface Props {
  /** A `.gcd` or `.sct` file. */
  document: Document;
  /** A trace of its outermost component, as the library gives it. */
  trace: Trace;
  /** The states that are active in this row are highlighted, and so are the transitions that led to it. */
  row: number;
}

interface Tile extends Size {
  path: string;
  title: string;
  chart: Chart;
  layout: ChartLayout;
}

const [TITLE, GAP] = [24, 28];

async function tileOf({ components }: Diagrams, { path, component }: Diagrams["instances"][number]): Promise<Tile> {
  const [{ name }, chart] = [components[component]!, components[component]!.chart!];
  const [title, layout] = [path || name, await chartLayout({ ...chart, definitions: [] }, { isBrief: true })];
  const width = Math.max(layout.extent.width, widthOf([title], "name"));
  return { path, title, chart, layout, width, height: layout.extent.height + TITLE };
}

/** In rows, of the length at which they can be shown largest. */
function packed(tiles: Size[], room: Size): Point[] {
  const inRows = (longest: number) => {
    let [x, y, width, height] = [0, 0, 0, 0];
    const corners = tiles.map((tile) => {
      if (x > 0 && x + tile.width > longest) [x, y] = [0, height + GAP];
      const corner = { x, y };
      [x, width, height] = [x + tile.width + GAP, Math.max(width, x + tile.width), Math.max(height, y + tile.height)];
      return corner;
    });
    return { corners, zoom: Math.min(room.width / width, room.height / height) };
  };
  let length = 0;
  const packings = tiles.map((tile) => inRows((length += tile.width + GAP)));
  return packings.reduce((best, one) => (one.zoom >= best.zoom ? one : best), { corners: [], zoom: 0 }).corners;
}

function Instance({ tile, trace, row }: { tile: Tile } & Omit<Props, "document">) {
  const { path, title, chart, layout } = tile;
  const columns = columnsOf(trace, path, chart);
  const classes = columns ? highlights(chart, columns, row) : new Map<Place, string>();
  const markOf = (place: Place) => (classes.has(place) ? { classes: classes.get(place)! } : undefined);
  // Most instances stay as they are in a step.
  const picture = useMemo(
    () => <ChartPicture chart={chart} layout={layout} viewer={{ markOf }} />,
    [tile, [...classes].map(([place, kind]) => place.from + kind).join()],
  );
  return (
    <g class="chart-picture" role="group" aria-label={title}>
      <text class="name title" x={2} y={14}>
        {title}
      </text>
      <g transform={`translate(${-layout.extent.x} ${TITLE - layout.extent.y})`}>{picture}</g>
    </g>
  );
}

/** The statechart of each instance, side by side. They fill their pane. */
export function InstanceDiagrams({ document, trace, row }: Props) {
  const { good, error } = useDrawing(document);
  const { arranged: tiles, failure } = useArranged(
    async () => good && Promise.all(good.diagrams.instances.map((one) => tileOf(good.diagrams, one))),
    [good],
  );
  const [pane, [room, setRoom]] = [useRef<HTMLElement>(null), useState({ width: 800, height: 500 })];
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry?.contentRect.width && setRoom(entry.contentRect));
    if (pane.current) observer.observe(pane.current);
    return () => observer.disconnect();
  }, []);
  const corners = useMemo(() => packed(tiles ?? [], room), [tiles, room]);
  return (
    <section ref={pane} class={`chart-view column fill ${error ? "stale" : ""}`} aria-label="Statecharts">
      {tiles?.length ? (
        <Canvas name="Instances" sizeKey={JSON.stringify([corners, tiles.map((one) => [one.width, one.height])])}>
          {tiles.map((tile, position) => (
            <g key={tile.path} transform={`translate(${corners[position]?.x} ${corners[position]?.y})`}>
              <Instance tile={tile} trace={trace} row={row} />
            </g>
          ))}
        </Canvas>
      ) : (
        <p class="empty">{failure ?? error?.message ?? (tiles && "There is no statechart to show.")}</p>
      )}
      {good?.diagrams.is_cut && <p class="chart-trouble">Only the first {tiles?.length} instances are shown.</p>}
    </section>
  );
}
