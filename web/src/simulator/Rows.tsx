// A list of which only the rows in view exist.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Browsers cannot scroll further than about this. */
const MOST_PIXELS = 15_000_000;

export function pixels(lengths: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(lengths).map(([property, length]) => [property, `${length}px`]));
}

/** Tells which part of a pane is in view. */
export function useViewport() {
  const [pane, [view, setView]] = [useRef<HTMLDivElement>(null), useState({ top: 0, left: 0, width: 0, height: 0 })];
  const measure = () => {
    if (!pane.current?.clientHeight) return;
    const { scrollTop: top, scrollLeft: left, clientWidth: width, clientHeight: height } = pane.current;
    setView((old) =>
      old.top === top && old.left === left && old.width === width && old.height === height
        ? old
        : { top, left, width, height },
    );
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    observer.observe(pane.current!);
    pane.current!.addEventListener("scroll", measure);
    return () => observer.disconnect();
  }, []);
  return { pane, view, measure };
}

/** Like `useViewport`, for rows of one height below a header that stays. The `current` row is brought into view. */
export function useRows(count: number, height: number, current: number | null, header = 0) {
  const { pane, view, measure } = useViewport();
  const [whole, room] = [count * height, view.height - header];
  const extent = Math.min(whole, MOST_PIXELS);
  const scale = whole > extent ? (whole - room) / (extent - room) : 1;
  useLayoutEffect(() => {
    if (current === null || !pane.current || room <= 0) return;
    const top = pane.current.scrollTop * scale;
    const wanted = Math.min(Math.max(top, (current + 1) * height - room), current * height);
    if (wanted !== top) pane.current.scrollTop = wanted / scale;
    measure();
  }, [current, room]);
  const first = Math.max(0, Math.floor((view.top * scale) / height) - 4);
  const length = Math.max(0, Math.min(count - first, Math.ceil(view.height / height) + 8));
  const rows = Array.from({ length }, (_, offset) => first + offset);
  return { pane, view, rows, extent, topOf: (row: number) => row * height - view.top * (scale - 1) };
}

interface Props {
  label: string;
  count: number;
  height: number;
  current: number | null;
  onSelect: (row: number) => void;
  /** For a double click, and Enter. */
  onTake?: (row: number) => void;
  children: (row: number) => ComponentChildren;
}

export function ListBox({ label, count, height, current, onSelect, onTake, children }: Props) {
  const { pane, view, rows, extent, topOf } = useRows(count, height, current);
  const onKeyDown = (event: KeyboardEvent) => {
    const [at, page] = [current ?? -1, Math.floor(view.height / height)];
    const targets = { ArrowUp: at - 1, ArrowDown: at + 1, PageUp: at - page, PageDown: at + page, Home: 0, End: count };
    const target = targets[event.key as keyof typeof targets] as number | undefined;
    if (!count || event.altKey) return;
    if (event.key === "Enter") onTake?.(current ?? 0);
    if (target === undefined) return;
    event.preventDefault();
    onSelect(Math.max(0, Math.min(target, count - 1)));
  };
  return (
    <div ref={pane} class="rows scroll fill" role="listbox" aria-label={label} tabIndex={0} onKeyDown={onKeyDown}>
      <div style={pixels({ height: extent })}>
        {rows.map((row) => (
          <div
            key={row}
            class="item"
            role="option"
            aria-selected={row === current}
            aria-posinset={row + 1}
            aria-setsize={count}
            style={pixels({ top: topOf(row), height })}
            onClick={() => onSelect(row)}
            onDblClick={() => onTake?.(row)}
          >
            {children(row)}
          </div>
        ))}
      </div>
    </div>
  );
}
