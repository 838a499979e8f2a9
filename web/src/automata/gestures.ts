// What the pointer does on a drawing.
import { signal } from "@preact/signals";
import { createRef } from "preact";
import { type Point, drag, pointIn } from "../ui/Canvas";
import { type Node, type Part, edgeOf, keyOf, nodeOf } from "./drawing";
import {
  type Box,
  ORIGIN,
  boxAround,
  boxBetween,
  centreOf,
  distance,
  least,
  minus,
  nearest,
  overlaps,
  plus,
  radiusOf,
  rounded,
  routeOf,
} from "./geometry";
import { moved } from "./moving";
import type { Sheet } from "./sheet";

/** In pixels of the screen. A press that travels less is a click. */
const LEAST_DRAG = 4;
/** How far outside a node an edge still lands on it. */
const REACH = 8;

/** An edge that is being drawn, or whose end is being carried. It goes on to the pointer. */
interface Draft {
  anchor: string;
  nails: Point[];
  /** The pointer holds its source. */
  isBackwards?: boolean;
}

export class Gestures {
  readonly content = createRef<SVGGElement>();
  readonly band = signal<Box | null>(null);
  readonly draft = signal<Draft | null>(null);
  /** Always the latest. */
  sheet!: Sheet;

  pointOf(event: MouseEvent): Point {
    return this.content.current ? pointIn(this.content.current, event) : ORIGIN;
  }

  nodeAt(point: Point, reach = REACH) {
    const gap = (node: Node) => distance(centreOf(node), point) - radiusOf(node);
    return least(
      this.sheet.scene.nodes.filter((node) => gap(node) <= reach),
      gap,
    );
  }

  /** `part` is what is under the pointer. */
  press(event: PointerEvent, part?: Part) {
    if (event.button !== 0) return;
    const [{ sheet }, point, draft] = [this, this.pointOf(event), this.draft.peek()];
    const [tool, node] = [sheet.desk.tool.peek(), this.nodeAt(point)];
    if (draft) this.continueEdge(draft, point);
    else if (tool === "edge" && node) this.startEdge(event, node.id);
    else if (part) this.grab(event, part);
    else if (tool === "select" || tool === "edge") this.sweep(event);
    else if (!node) this.track(event, undefined, () => void sheet.addNode(point, tool === "branchpoint"));
  }

  doubleClick(event: MouseEvent, part?: Part) {
    const { sheet } = this;
    if (part?.nail !== undefined) sheet.remove([part]);
    else if (part && !this.draft.peek()) sheet.type(part);
    else if (!part && sheet.desk.tool.peek() === "select") void sheet.addNode(this.pointOf(event), false);
  }

  /** A drag to a node makes the edge at once. Otherwise it goes on with each click. */
  startEdge(event: PointerEvent, anchor: string) {
    const draft = (this.draft.value = { anchor, nails: [] });
    this.track(event, undefined, (point) => point && this.draft.peek() === draft && this.continueEdge(draft, point));
  }

  private continueEdge({ anchor, nails }: Draft, point: Point) {
    const target = this.nodeAt(point);
    this.draft.value = target ? null : { anchor, nails: [...nails, this.sheet.snapped(point)] };
    if (target) void this.sheet.addEdge(anchor, target.id, nails);
  }

  carryEnd(event: PointerEvent, index: number, isBackwards: boolean) {
    const edge = edgeOf(this.sheet.scene, index);
    if (!edge) return;
    const draft = isBackwards
      ? { anchor: edge.target, nails: edge.nails.toReversed(), isBackwards }
      : { anchor: edge.source, nails: edge.nails };
    this.track(
      event,
      () => (this.draft.value = draft),
      (point) => {
        const end = point && this.draft.peek() && this.nodeAt(point)?.id;
        this.draft.value = null;
        if (end) this.sheet.reconnect(index, isBackwards ? end : edge.source, isBackwards ? edge.target : end);
      },
    );
  }

  private grab(event: PointerEvent, part: Part) {
    const [{ sheet }, start] = [this, this.pointOf(event)];
    const others = sheet.selection.filter((one) => keyOf(one) !== keyOf(part));
    const wasSelected = others.length < sheet.selection.length;
    if (event.shiftKey) return sheet.select(wasSelected ? others : [...others, part]);
    if (!wasSelected) sheet.select([part]);
    const [edge, node] = [edgeOf(sheet.scene, part.edge), nodeOf(sheet.scene, part.node)];
    let [scene, parts] = [sheet.scene, sheet.selection];
    let anchor = part.kind ? undefined : node ? centreOf(node) : edge?.nails[part.nail ?? -1];
    // Pulling at an edge bends it there.
    if (edge && !part.kind && !anchor && parts.length === 1) {
      const { segment } = nearest(routeOf(scene, edge), start);
      anchor = rounded(start);
      scene = sheet.bent(part.edge!, edge.nails.toSpliced(segment, 0, anchor));
      parts = [{ edge: part.edge, nail: segment }];
    }
    const movedTo = (point: Point) => {
      const way = minus(point, start);
      if (part.kind && parts.length === 1) return moved(scene, parts, rounded(way));
      return moved(scene, parts, minus(sheet.snapped(plus(anchor ?? ORIGIN, way)), anchor ?? ORIGIN));
    };
    this.track(
      event,
      (point) => (sheet.preview.value = movedTo(point)),
      (point) => {
        if (!point) sheet.select([part]);
        else if (this.isUndisturbed(sheet)) void sheet.rearrange(movedTo(point));
        else sheet.preview.value = null;
      },
    );
  }

  /** Whether the edges are still those of when a drag began. An undo may have come between. */
  private isUndisturbed({ desk, index, scene }: Sheet): boolean {
    return desk.reading.peek()?.drawing?.templates[index]?.edges.length === scene.edges.length;
  }

  private sweep(event: PointerEvent) {
    const [{ sheet }, start] = [this, this.pointOf(event)];
    const kept = event.shiftKey ? sheet.selection : [];
    sheet.select(kept);
    const onMove = (point: Point) => {
      const band = (this.band.value = boxBetween(start, point));
      const holds = (at: Point) => overlaps(band, boxAround(at, 1));
      const nodes = sheet.scene.nodes.filter((node) => holds(centreOf(node))).map(({ id }) => id);
      const edges = sheet.scene.edges.flatMap(({ source, target, nails }, edge): Part[] =>
        nodes.includes(source) && nodes.includes(target)
          ? [{ edge }]
          : nails.flatMap((at, nail) => (holds(at) ? [{ edge, nail }] : [])),
      );
      const parts = [...kept, ...nodes.map((node) => ({ node })), ...edges];
      sheet.select([...new Map(parts.map((part) => [keyOf(part), part])).values()]);
    };
    this.track(event, onMove, () => (this.band.value = null));
  }

  /** `onEnd` gets no point if the press turns out to be a click. */
  private track(press: PointerEvent, onMove: ((point: Point) => void) | undefined, onEnd: (point?: Point) => void) {
    let isDrag = false;
    drag(
      press,
      (event) => {
        isDrag ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) >= LEAST_DRAG;
        if (isDrag) onMove?.(this.pointOf(event));
      },
      (event) => onEnd(isDrag ? this.pointOf(event) : undefined),
    );
  }
}
