// Pictures of statistical answers.
import "uplot/dist/uPlot.min.css";
import { ImageDown } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { Curve, Histogram } from "../library";
import { Button } from "../ui/Button";
import { download } from "../ui/download";
import { isDark } from "../ui/theme";
import { digits } from "./outcome";

const HEIGHT = 260;
const COLOURS = ["#4c6ef5", "#e8590c", "#2f9e44", "#ae3ec9", "#1098ad", "#e03131", "#f59f00", "#868e96"];
/** More curves than this are drawn faint, so that their density shows. */
const FEW_CURVES = 20;

/** A probability is shown between 0 and 1, and any other number with some room around it. */
export function IntervalBar({ value, interval: [low, high] }: { value: number; interval: [number, number] }) {
  if (!Number.isFinite(low) || !Number.isFinite(high)) return null;
  const room = high - low || 1;
  const [from, to] = low >= 0 && high <= 1 ? [0, 1] : [low - 2 * room, high + 2 * room];
  const share = (length: number) => `${(100 * length) / (to - from)}%`;
  return (
    <figure class="interval" aria-label="Interval">
      <div class="track">
        <span class="band" style={{ left: share(low - from), width: share(high - low) }} />
        <span class="point" style={{ left: share(value - from) }} />
      </div>
      <figcaption class="row dim">
        <span>{digits(from)}</span>
        <b class="value">
          {digits(low)} to {digits(high)}
        </b>
        <span>{digits(to)}</span>
      </figcaption>
    </figure>
  );
}

interface PlotProps {
  label: string;
  axes: [x: string, y: string];
  plot: { options: Omit<uPlot.Options, "width" | "height">; data: uPlot.AlignedData };
  legend?: [name: string, colour: string][];
}

function Plot({ label, axes: [x, y], plot, legend }: PlotProps) {
  const [holder, dark] = [useRef<HTMLDivElement>(null), isDark.value];
  useLayoutEffect(() => {
    const element = holder.current!;
    const [stroke, lines] = [getComputedStyle(element).color, { stroke: dark ? "#ffffff14" : "#0000000f", width: 1 }];
    const axes = [x, y].map((name) => ({ stroke, grid: lines, ticks: lines, ...(name && { label: name }) }));
    const size = () => ({ width: element.clientWidth, height: HEIGHT });
    const chart = new uPlot({ ...plot.options, ...size(), axes, legend: { show: false } }, plot.data, element);
    const observer = new ResizeObserver(() => chart.setSize(size()));
    observer.observe(element);
    return () => {
      observer.disconnect();
      chart.destroy();
    };
  }, [plot, x, y, dark, holder]);
  const save = () => holder.current?.querySelector("canvas")?.toBlob((png) => png && download(`${label}.png`, png));
  return (
    <figure class="plot" aria-label={label}>
      <figcaption class="row">
        {legend?.map(([name, colour]) => (
          <code class="key" style={{ borderColor: colour }}>
            {name}
          </code>
        ))}
        <span class="fill" />
        <Button label="Save as PNG" icon={ImageDown} isCompact onClick={save} />
      </figcaption>
      <div ref={holder} class="dim" />
    </figure>
  );
}

export function HistogramPlot({ histogram }: { histogram: Histogram }) {
  const plot = useMemo((): PlotProps["plot"] => {
    const bars = {
      fill: `${COLOURS[0]}b0`,
      paths: uPlot.paths.bars!({ align: 1, size: [0.94] }),
      points: { show: false },
    };
    const scales = {
      x: { time: false },
      y: { range: (_: uPlot, __: number, most: number) => [0, most * 1.05] as uPlot.Range.MinMax },
    };
    return { options: { series: [{}, bars], scales }, data: [histogram.edges, [...histogram.counts, null]] };
  }, [histogram]);
  return <Plot label="Histogram" axes={[histogram.measure, "runs"]} plot={plot} />;
}

export function Trajectories({ curves }: { curves: Curve[] }) {
  const names = useMemo(() => [...new Set(curves.map(({ name }) => name))], [curves]);
  const plot = useMemo((): PlotProps["plot"] => {
    // Each curve has times of its own, and two points at one time where it jumps.
    const series = curves.map(({ name }) => ({
      stroke: COLOURS[names.indexOf(name) % COLOURS.length] + (curves.length > FEW_CURVES ? "50" : "e0"),
      width: 1.5,
      facets: ["x", "y"].map((scale) => ({ scale, auto: true })),
      paths: (chart: uPlot, position: number) => {
        const stroke = new Path2D();
        for (const [time, value] of curves[position - 1]!.points) {
          stroke.lineTo(chart.valToPos(time, "x", true), chart.valToPos(value, "y", true));
        }
        return { stroke, clip: null };
      },
    }));
    const data = curves.map(({ points }) => [0, 1].map((axis) => points.map((point) => point[axis])));
    const options = { mode: 2, series: [{}, ...series], scales: { x: { time: false } }, cursor: { show: false } };
    return { options, data: [null, ...data] as unknown as uPlot.AlignedData };
  }, [curves, names]);
  const legend = names.map((name, at): [string, string] => [name, COLOURS[at % COLOURS.length]!]);
  return <Plot label="Trajectories" axes={["time", ""]} plot={plot} legend={legend} />;
}
