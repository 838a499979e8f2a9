// Signals above each other on one axis of steps, which can be zoomed and panned.
import "./waves.css";
import { type Signal, signal } from "@preact/signals";
import { Maximize, ZoomIn, ZoomOut } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { isDark } from "../ui/theme";
import { MARGIN, type View, type Wave, paint } from "./painting";

const FEWEST_STEPS = 4;
const COLOURS = ["accent", "type", "line", "text", "dim", "holds", "fails"];

/** What the rows of one picture share. */
export class Axis {
  /** Nothing shows the whole. */
  private readonly zoomed = signal<View | null>(null);
  readonly cursor = signal(0);
  readonly width = signal(0);
  colours: Record<string, string> = {};

  view(length: number): View {
    const span = Math.min(this.zoomed.value?.span ?? length, length);
    return { span, from: Math.max(0, Math.min(this.zoomed.value?.from ?? 0, length - span)) };
  }

  show(view: View | null) {
    this.zoomed.value = view;
  }

  /** The place at this share of the width stays where it is. */
  zoom(length: number, factor: number, share = 0.5) {
    const { from, span } = this.view(length);
    const fresh = Math.max(FEWEST_STEPS, span / factor);
    this.show(fresh >= length ? null : { from: from + share * (span - fresh), span: fresh });
  }
}

/** Where the pointer is. The level goes from 0 at the bottom to 1 at the top. */
export interface Touch {
  step: number;
  level: number;
}

interface RowProps {
  axis: Axis;
  length: number;
  name: string;
  wave: Wave;
  /** Gives what to do as the pointer is dragged. */
  onTouch?: (touch: Touch) => ((touch: Touch) => void) | undefined;
  children: ComponentChildren;
}

export function WaveRow({ axis, length, name, wave, onTouch, children }: RowProps) {
  const [canvas, dragging] = [useRef<HTMLCanvasElement>(null), useRef<(touch: Touch) => void>(null)];
  const [view, width, dark] = [axis.view(length), axis.width.value, isDark.value];
  // Rows that are scrolled away are drawn when they come back.
  const [isInView, setInView] = useState(false);
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) => setInView(entries.at(-1)!.isIntersecting));
    observer.observe(canvas.current!);
    return () => observer.disconnect();
  }, [canvas]);
  useLayoutEffect(
    () => void (isInView && width > 0 && paint(canvas.current!, wave, view, length, axis.colours)),
    [wave.changes, wave.kind, wave.triggers, wave.range?.join(), view.from, view.span, length, width, dark, isInView],
  );
  const touchOf = ({ clientX, clientY }: PointerEvent): Touch => {
    const box = canvas.current!.getBoundingClientRect();
    const step = Math.floor(view.from + ((clientX - box.left) / box.width) * view.span);
    const level = (box.bottom - MARGIN - clientY) / (box.height - 2 * MARGIN);
    return { step: Math.max(0, Math.min(step, length - 1)), level: Math.max(0, Math.min(level, 1)) };
  };
  const onPointerDown = (event: PointerEvent) => {
    if (event.button !== 0) return;
    canvas.current!.setPointerCapture(event.pointerId);
    axis.cursor.value = touchOf(event).step;
    dragging.current = onTouch?.(touchOf(event)) ?? (({ step }) => (axis.cursor.value = step));
  };
  return (
    <div class={`wave of-${wave.kind} ${wave.isDerived ? "derived" : ""}`} role="group" aria-label={name}>
      <div class="row legend">{children}</div>
      <canvas
        ref={canvas}
        class={onTouch ? "touchable" : ""}
        onPointerDown={onPointerDown}
        onPointerMove={(event) => dragging.current?.(touchOf(event))}
        onLostPointerCapture={() => (dragging.current = null)}
      />
    </div>
  );
}

function Cursor({ cursor, view }: { cursor: Signal<number>; view: View }) {
  const share = (steps: number) => `${(100 * steps) / view.span}%`;
  return <div class="step-mark" style={{ left: share(cursor.value - view.from), width: share(1) }} />;
}

export function Waves({
  axis,
  length,
  loop,
  children,
}: {
  axis: Axis;
  length: number;
  loop?: number;
  children: ComponentChildren;
}) {
  const [ruler, view, dark] = [useRef<HTMLDivElement>(null), axis.view(length), isDark.value];
  useLayoutEffect(() => {
    const element = ruler.current!;
    // A canvas cannot read the theme's variables, so each is resolved on an element.
    const resolved = (name: string) => (
      (element.style.outlineColor = `var(--${name})`),
      getComputedStyle(element).outlineColor
    );
    const observer = new ResizeObserver(() => {
      axis.colours = Object.fromEntries(COLOURS.map((name) => [name, resolved(name)]));
      axis.width.value = element.clientWidth + (dark ? 0.5 : 0);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [axis, dark, ruler]);
  const onWheel = (event: WheelEvent) => {
    const box = ruler.current!.getBoundingClientRect();
    const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey)
      axis.zoom(length, 1.004 ** -event.deltaY, (event.clientX - box.left) / box.width);
    else if (Math.abs(sideways) >= Math.abs(event.deltaY))
      axis.show({ ...view, from: view.from + (sideways * view.span) / box.width });
    else return;
    event.preventDefault();
  };
  const wanted = (view.span * (14 + 8 * String(length).length)) / Math.max(axis.width.value, 1);
  const gap = Math.max(
    1,
    [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(wanted))).find((one) => one >= wanted) ?? 1,
  );
  const first = Math.ceil(view.from / gap);
  const ticks = Array.from({ length: Math.ceil((view.from + view.span) / gap) - first }, (_, at) => (first + at) * gap);
  const place = (step: number) => `${(100 * (step - view.from)) / view.span}%`;
  return (
    <div class="waves column fill" onWheel={onWheel}>
      <div class="scroll fill">
        <div class="sheet-of-waves">
          <div class="wave axis">
            <div class="row legend">
              <span class="fill dim">
                Step {axis.cursor}
                {loop !== undefined && `; loops back to ${loop}`}
              </span>
              <Button label="Zoom out" icon={ZoomOut} isCompact onClick={() => axis.zoom(length, 0.5)} />
              <Button
                label="Zoom in"
                icon={ZoomIn}
                isCompact
                onClick={() => axis.zoom(length, 2, (axis.cursor.value + 0.5 - view.from) / view.span)}
              />
              <Button label="Show all steps" icon={Maximize} isCompact onClick={() => axis.show(null)} />
            </div>
            <div ref={ruler} class="ruler">
              {loop !== undefined && <i style={{ left: place(loop) }} />}
              {ticks.map((step) => (
                <span style={{ left: place(step) }}>{step}</span>
              ))}
            </div>
          </div>
          {children}
          <div class="over-waves">
            <Cursor cursor={axis.cursor} view={view} />
          </div>
        </div>
      </div>
      {view.span < length && (
        <input
          type="range"
          aria-label="First step in view"
          step="any"
          max={length - view.span}
          value={view.from}
          onInput={(event) => axis.show({ ...view, from: event.currentTarget.valueAsNumber })}
        />
      )}
    </div>
  );
}
