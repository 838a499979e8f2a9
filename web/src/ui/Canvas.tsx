// A surface for diagrams that can be panned, zoomed and saved as a picture.
import "./canvas.css";
import { Download, Maximize, ZoomIn, ZoomOut } from "lucide-preact";
import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "./Button";
import { complain, menu } from "./overlays";
import { savePicture } from "./pictures";

export interface Point {
  x: number;
  y: number;
}

interface Props {
  /** That of the diagram and of its pictures. */
  name: string;
  /** The view fits the content anew when this changes. */
  fitKey?: unknown;
  /** Likewise, unless the user has moved the view. */
  sizeKey?: unknown;
  /** The group of the content, for `pointIn`. */
  content?: RefObject<SVGGElement | null>;
  /** If this is set, it gets the left button on the background, and only the wheel or the middle button pans. */
  onBackgroundDown?: (event: PointerEvent) => void;
  hasGrid?: boolean;
  /** A point of the content. Each new one is brought into view, large enough to read. */
  spot?: Point;
  children: ComponentChildren;
}

const [LEAST_ZOOM, MOST_ZOOM, MOST_FITTED_ZOOM, ZOOM_STEP, MARGIN, GRID] = [0.05, 5, 1.25, 1.25, 28, 17];
const READABLE_ZOOM = 0.75;

/** Where the pointer is, in the coordinates of the content. */
export function pointIn(content: SVGGElement, event: MouseEvent): Point {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(content.getScreenCTM()?.inverse());
  return { x, y };
}

export function Canvas({ name, fitKey, sizeKey, content: given, onBackgroundDown, hasGrid, spot, children }: Props) {
  const [svg, own, isMoved] = [useRef<SVGSVGElement>(null), useRef<SVGGElement>(null), useRef(false)];
  const [content, [view, setView]] = [given ?? own, useState({ x: 0, y: 0, zoom: 1 })];
  const fit = () => {
    const [box, frame] = [content.current?.getBBox(), svg.current?.getBoundingClientRect()];
    if (!box || !frame?.width) return;
    const room = Math.min((frame.width - 2 * MARGIN) / box.width, (frame.height - 2 * MARGIN) / box.height);
    const zoom = Math.max(LEAST_ZOOM, Math.min(room, MOST_FITTED_ZOOM));
    setView({
      x: frame.width / 2 - zoom * (box.x + box.width / 2),
      y: frame.height / 2 - zoom * (box.y + box.height / 2),
      zoom,
    });
    isMoved.current = false;
  };
  const move = (change: (old: typeof view) => typeof view) => {
    isMoved.current = true;
    setView(change);
  };
  const zoomBy = (factor: number, event?: MouseEvent) => {
    const frame = svg.current?.getBoundingClientRect() ?? new DOMRect();
    const [x, y] = event ? [event.clientX - frame.x, event.clientY - frame.y] : [frame.width / 2, frame.height / 2];
    move((old) => {
      const zoom = Math.max(LEAST_ZOOM, Math.min(old.zoom * factor, MOST_ZOOM));
      return { x: x - ((x - old.x) * zoom) / old.zoom, y: y - ((y - old.y) * zoom) / old.zoom, zoom };
    });
  };
  useLayoutEffect(fit, [fitKey]);
  useLayoutEffect(() => {
    const { width = 0, height = 0 } = svg.current?.getBoundingClientRect() ?? {};
    if (!spot || !width) return;
    move((old) => {
      const [x, y, zoom] = [old.x + spot.x * old.zoom, old.y + spot.y * old.zoom, Math.max(old.zoom, READABLE_ZOOM)];
      const isSeen = zoom === old.zoom && Math.min(x, y, width - x, height - y) > MARGIN;
      return isSeen ? old : { x: width / 2 - spot.x * zoom, y: height / 2 - spot.y * zoom, zoom };
    });
  }, [spot]);
  useLayoutEffect(() => void (isMoved.current || fit()), [sizeKey]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => isMoved.current || fit());
    if (svg.current) observer.observe(svg.current);
    return () => observer.disconnect();
  }, []);
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) zoomBy(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 150), event);
    else move((old) => ({ ...old, x: old.x - event.deltaX, y: old.y - event.deltaY }));
  };
  const onPointerDown = (event: PointerEvent) => {
    const isBackground = event.button === 0 && event.target === svg.current;
    // Work on the content must not make the view jump when a pane changes its size.
    isMoved.current ||= onBackgroundDown !== undefined;
    if (isBackground && onBackgroundDown) onBackgroundDown(event);
    else if (isBackground || event.button === 1)
      drag(event, ({ movementX, movementY }) =>
        move((old) => ({ ...old, x: old.x + movementX, y: old.y + movementY })),
      );
  };
  const saves = (["svg", "png"] as const).map((format) => ({
    label: `Save as ${format.toUpperCase()}`,
    action: () => content.current && savePicture(content.current, name, format).catch(complain),
  }));
  const grid = {
    backgroundSize: `${GRID * view.zoom}px ${GRID * view.zoom}px`,
    backgroundPosition: `${view.x - (GRID * view.zoom) / 2}px ${view.y - (GRID * view.zoom) / 2}px`,
  };
  return (
    <div class="canvas fill">
      <svg
        ref={svg}
        aria-label={name}
        class={hasGrid && view.zoom > 0.5 ? "grid" : ""}
        style={grid}
        onWheel={onWheel}
        onPointerDown={onPointerDown}
      >
        <g ref={content} transform={`translate(${view.x} ${view.y}) scale(${view.zoom})`}>
          {children}
        </g>
      </svg>
      <div class="controls row">
        <Button label="Zoom out" icon={ZoomOut} isCompact onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <Button label="Zoom in" icon={ZoomIn} isCompact onClick={() => zoomBy(ZOOM_STEP)} />
        <Button label="Fit" icon={Maximize} isCompact onClick={fit} />
        <Button label="Save as picture" icon={Download} isCompact onClick={(event) => menu(event, saves)} />
      </div>
    </div>
  );
}

/** Follows the pointer from this press until it is released. */
export function drag(
  press: PointerEvent,
  onMove: (event: PointerEvent) => void,
  onEnd?: (event: PointerEvent) => void,
) {
  const following = new AbortController();
  const end = (event: PointerEvent) => {
    if (event.pointerId !== press.pointerId) return;
    following.abort();
    onEnd?.(event);
  };
  addEventListener("pointermove", onMove, following);
  addEventListener("pointerup", end, following);
  addEventListener("pointercancel", end, following);
}
