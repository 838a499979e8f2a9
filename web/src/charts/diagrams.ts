// What the library says that the diagrams of a file show, kept up to date.
import { useEffect, useState } from "preact/hooks";
import type { Located } from "../library";
import { call, isConnected } from "../server";
import type { Document } from "../workspace/document";
import type { Range } from "../workspace/places";
import { current, revision } from "../workspace/workspace";

export interface Place extends Range {
  file: string;
  /** All that is said about the element. */
  extent: [number, number];
}

export interface Bounds {
  x: number;
  y: number;
  width: number | null;
  height: number | null;
}

export interface Region {
  name: string;
  parent: number | null;
  place: Place;
  bounds: Bounds | null;
}

export interface Node {
  name: string;
  kind:
    "state" | "final" | "initial" | "shallow_history" | "deep_history" | "choice" | "merge" | "fork" | "join" | "exit";
  region: number;
  lines: string[];
  place: Place;
  activity: { column: number; value: string } | null;
  bounds: Bounds | null;
}

export interface Transition {
  source: number;
  target: number;
  lines: string[];
  place: Place;
  route: { points: [number, number, number, number][]; anchors: [[number, number], [number, number]] } | null;
}

export interface Chart {
  regions: Region[];
  nodes: Node[];
  transitions: Transition[];
  definitions: string[];
  columns: number;
}

export interface Port {
  name: string;
  interface: string;
  is_provided: boolean;
  place: Place;
}

export interface Part {
  kind: "provided" | "required" | "instance" | "queue" | "clock" | "note";
  name: string;
  lines: string[];
  place: Place;
  ports: Port[];
  component: number | null;
}

export interface End {
  part: number;
  port: number | null;
}

export interface Wiring {
  parts: Part[];
  links: { is_channel: boolean; source: End; target: End; place: Place }[];
}

/** It has a chart or a wiring. */
export interface Diagram {
  name: string;
  kind: string;
  place: Place;
  chart?: Chart;
  wiring?: Wiring;
}

export interface Diagrams {
  components: Diagram[];
  declared: number[];
  instances: { path: string; component: number }[];
  is_cut: boolean;
}

export interface Drawing {
  /** The last that there have been, and the text that their places are in. */
  good?: { diagrams: Diagrams; text: string };
  /** Why there are none of the present text. */
  error?: Pick<Located, "message" | "file" | "line">;
}

const TYPING_MILLISECONDS = 150;

export function useDrawing(document: Document): Drawing {
  const [drawing, setDrawing] = useState<Drawing>({});
  const [isShown, settings] = [current.value === document && isConnected.value, document.settings.value];
  useEffect(() => {
    if (!isShown) return;
    let isWanted = true;
    const draw = async () => {
      const text = document.text.peek();
      const params = { path: document.path, settings };
      const { diagrams, error } = await call<{ diagrams?: Diagrams; error?: Drawing["error"] }>(
        "charts.draw",
        params,
      ).catch(({ message }: Error) => ({ diagrams: undefined, error: { message } }));
      if (isWanted) setDrawing((old) => ({ good: diagrams ? { diagrams, text } : old.good, error }));
    };
    const timer = setTimeout(draw, drawing.good ? TYPING_MILLISECONDS : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [document, isShown, settings, revision.value]);
  return drawing;
}

export function isState({ kind }: Node): boolean {
  return kind === "state" || kind === "final";
}

/** The positions of the items that pass the test. */
export function where<Item>(items: Item[], test: (item: Item) => boolean): number[] {
  return items.flatMap((item, position) => (test(item) ? [position] : []));
}

export const regionsOf = (chart: Chart, state: number | null) => where(chart.regions, (one) => one.parent === state);
export const nodesOf = (chart: Chart, region: number) => where(chart.nodes, (one) => one.region === region);

export function parentOf(chart: Chart, node: number): number | null {
  return chart.regions[chart.nodes[node]!.region]!.parent;
}

/** Whether a node is the other one, or lies in it. */
export function isWithin(chart: Chart, node: number | null, outer: number): boolean {
  return node !== null && (node === outer || isWithin(chart, parentOf(chart, node), outer));
}
