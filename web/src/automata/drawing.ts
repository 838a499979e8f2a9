// The library's drawings and edits, as they are serialised, and the names of their parts.
import type { Field } from "../text/field";
import type { Point } from "../ui/Canvas";
import type { Range } from "../workspace/places";

export type Text = Field & { range: Range };

export interface Label {
  kind: string;
  field: Text;
  /** Its upper left corner. */
  at: Point | null;
}

interface Labelled {
  color: string | null;
  labels: Label[];
  range: Range;
}

export interface Node extends Labelled {
  id: string;
  is_branchpoint: boolean;
  is_urgent: boolean;
  is_committed: boolean;
  at: Point | null;
}

export interface Edge extends Labelled {
  source: string;
  target: string;
  nails: Point[];
}

export interface Template {
  name: Text;
  parameter: Text;
  declaration: Text;
  nodes: Node[];
  edges: Edge[];
  initial: string | null;
  range: Range;
}

export interface Drawing {
  declaration: Text;
  templates: Template[];
  instantiation: Text | null;
  system: Text;
}

/** A node or an edge, or its label of this kind, or its nail. */
export interface Part {
  node?: string;
  edge?: number;
  kind?: string;
  nail?: number;
}

/** Without a node or an edge, the kind is that of a text of the template, or of the model. */
export interface Place extends Part {
  template?: number;
}

export type Edit =
  | { do: "write"; owner: Place; kind: string; text: string; at?: Point }
  | { do: "move"; owner: Place; kind?: string; to: Point }
  | { do: "bend"; owner: Place; nails: Point[] }
  | { do: "connect"; owner: Place; source: string; target: string }
  | { do: "paint"; owner: Place; color: string | null }
  | { do: "set_urgency"; owner: Place; is_urgent: boolean; is_committed: boolean }
  | { do: "make_initial"; template: number; node: string }
  | { do: "add_node"; template: number; is_branchpoint: boolean; at: Point }
  | { do: "add_edge"; template: number; source: string; target: string; nails: Point[] }
  | { do: "remove"; template: number; nodes: string[]; edges: number[] }
  | { do: "paste"; template: number; markup: string; by: Point }
  | { do: "add_template"; name: string }
  | { do: "duplicate_template" | "rename_template"; template: number; name: string }
  | { do: "remove_template"; template: number };

const TITLES = new Map(
  Object.entries({
    name: "Name",
    invariant: "Invariant",
    exponentialrate: "Exponential rate",
    select: "Select",
    guard: "Guard",
    synchronisation: "Synchronisation",
    assignment: "Update",
    probability: "Probability weight",
    comments: "Comment",
    testcode: "Test code",
    testcodeEnter: "Test code on entry",
    testcodeExit: "Test code on exit",
  }),
);

export const titleOf = (kind: string) => TITLES.get(kind) ?? `Label “${kind}”`;
export const isKnown = (kind: string) => TITLES.has(kind);
export const isTestCode = (kind: string) => kind.startsWith("testcode");

export const keyOf = ({ node, edge, kind, nail }: Part) => JSON.stringify({ node, edge, kind, nail });
export const ownerPart = ({ node, edge }: Part): Part => ({ node, edge });
export const isWhole = ({ kind, nail }: Part) => kind === undefined && nail === undefined;

export const nodeOf = (template: Template, id?: string) => template.nodes.find((node) => node.id === id);
export const edgeOf = (template: Template, index?: number) => template.edges[index ?? -1];
export const ownerOf = (template: Template, { node, edge }: Part) => edgeOf(template, edge) ?? nodeOf(template, node);
export const labelOf = (owner?: Labelled, kind?: string) => owner?.labels.find((label) => label.kind === kind);
export const nameOf = (node?: Node) => labelOf(node, "name")?.field.text.trim() || (node?.id ?? "?");
export const templateName = (template: Template) => template.name.text.trim() || "Unnamed";

export function ownersOf(template: Template): [Part, Node | Edge][] {
  return [
    ...template.nodes.map((node): [Part, Node] => [{ node: node.id }, node]),
    ...template.edges.map((edge, index): [Part, Edge] => [{ edge: index }, edge]),
  ];
}

export function describe(template: Template, owner: Node | Edge): string {
  if ("id" in owner) return `${owner.is_branchpoint ? "Branchpoint" : "Location"} ${nameOf(owner)}`;
  return `Edge ${nameOf(nodeOf(template, owner.source))} → ${nameOf(nodeOf(template, owner.target))}`;
}

/** The kinds of labels that it can have, and any others that it has. The first is the one to start with. */
export function kindsOf(template: Template, owner: Node | Edge): string[] {
  const usual = () => {
    if ("id" in owner)
      return owner.is_branchpoint
        ? []
        : ["name", "invariant", "exponentialrate", "comments", "testcodeEnter", "testcodeExit"];
    const first = nodeOf(template, owner.source)?.is_branchpoint ? ["probability"] : [];
    return [...first, "guard", "synchronisation", "assignment", "select", "comments", "testcode"];
  };
  return [...new Set([...usual(), ...owner.labels.map(({ kind }) => kind)])];
}

/** A label that is not there yet is an empty text in its owner. */
export function fieldOf(owner: Node | Edge, kind: string): Field {
  return labelOf(owner, kind)?.field ?? { text: "", anchors: [[0, owner.range.from]] };
}

/** The smallest thing that holds this offset of the file. */
export function placeAt(drawing: Drawing, offset: number): Place | undefined {
  const holds = (thing: { range: Range } | null) => !!thing && thing.range.from <= offset && offset < thing.range.to;
  const index = drawing.templates.findIndex(holds);
  const template = drawing.templates[index];
  if (!template) {
    const kind = (["declaration", "instantiation", "system"] as const).find((one) => holds(drawing[one]));
    return kind && { kind };
  }
  const [part, owner] = ownersOf(template).find(([, one]) => holds(one)) ?? [];
  const kind = owner
    ? owner.labels.find(({ field }) => holds(field))?.kind
    : (["parameter", "declaration"] as const).find((one) => holds(template[one]));
  return { template: index, ...part, kind };
}
