import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  /** One pane above the other, and not side by side. */
  stacked?: boolean;
  /** The pane that keeps its size; the other takes the rest. */
  fixed?: "first" | "second";
  /** Of that pane at first: in pixels, or as a share such as `40%`. */
  size: number | string;
  children: [ComponentChildren, ComponentChildren];
}

const SMALLEST = 60;

/** Two panes, with a line between them that can be dragged. Each is a column. */
export function Split({ stacked, fixed = "first", size: initial, children }: Props) {
  const [size, setSize] = useState(initial);
  const drag = (event: PointerEvent) => {
    const sash = event.currentTarget as HTMLElement;
    if (!sash.hasPointerCapture(event.pointerId) || !sash.parentElement) return;
    const box = sash.parentElement.getBoundingClientRect();
    const [offset, whole] = stacked ? [event.clientY - box.top, box.height] : [event.clientX - box.left, box.width];
    setSize(Math.min(Math.max(fixed === "first" ? offset : whole - offset, SMALLEST), whole - SMALLEST));
  };
  const flex = (pane: string) => (pane === fixed ? `0 0 ${typeof size === "number" ? `${size}px` : size}` : "1");
  return (
    <div class={`split ${stacked ? "stacked" : ""}`}>
      <div class="column" style={{ flex: flex("first") }}>
        {children[0]}
      </div>
      <div
        class="sash"
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
      />
      <div class="column" style={{ flex: flex("second") }}>
        {children[1]}
      </div>
    </div>
  );
}
