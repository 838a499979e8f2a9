// The keys and menus of a drawing.
import { Circle, GitFork, type LucideIcon, MousePointer2, MoveUpRight } from "lucide-preact";
import type { Point } from "../ui/Canvas";
import type { MenuItem } from "../ui/overlays";
import type { Tool } from "./desk";
import { edgeOf, isTestCode, kindsOf, nodeOf, ownerOf, ownersOf, titleOf } from "./drawing";
import { GRID, times } from "./geometry";
import { type Sheet, copied } from "./sheet";

export const TOOLS: { tool: Tool; label: string; key: string; icon: LucideIcon; hint: string }[] = [
  {
    tool: "select",
    label: "Select",
    key: "V",
    icon: MousePointer2,
    hint: "Double-click to add a location or to type. Drag the dot beside a location to draw an edge.",
  },
  { tool: "location", label: "Location", key: "L", icon: Circle, hint: "Click where the location goes." },
  { tool: "edge", label: "Edge", key: "E", icon: MoveUpRight, hint: "Click the source, any bends, and the target." },
  { tool: "branchpoint", label: "Branchpoint", key: "B", icon: GitFork, hint: "Click where the branchpoint goes." },
];

const ARROWS: Record<string, Point> = {
  arrowleft: { x: -1, y: 0 },
  arrowright: { x: 1, y: 0 },
  arrowup: { x: 0, y: -1 },
  arrowdown: { x: 0, y: 1 },
};

const selectAll = (sheet: Sheet) => sheet.select(ownersOf(sheet.scene).map(([part]) => part));

/** Selects the next node or edge, for those who use no pointer. */
function selectNext(sheet: Sheet, step: number) {
  const [parts, subject] = [ownersOf(sheet.scene).map(([part]) => part), sheet.subject];
  const present = parts.findIndex(({ node, edge }) => node === subject?.node && edge === subject?.edge);
  const next = parts.at((present + step) % parts.length);
  if (next) sheet.select([next]);
}

export function actionOfKey(sheet: Sheet, event: KeyboardEvent): (() => unknown) | undefined {
  const [key, subject] = [event.key.toLowerCase(), sheet.subject];
  if (event.altKey) return undefined;
  if (event.ctrlKey || event.metaKey) return { a: () => selectAll(sheet), d: () => sheet.insert(sheet.markup()) }[key];
  const [tool, arrow] = [TOOLS.find((one) => one.key.toLowerCase() === key)?.tool, ARROWS[key]];
  if (tool) return () => (sheet.desk.tool.value = tool);
  if (arrow) return () => sheet.nudge(times(arrow, event.shiftKey ? GRID : 1));
  const type = () => subject && sheet.type(sheet.selection[0]!);
  return {
    delete: () => sheet.remove(),
    backspace: () => sheet.remove(),
    enter: type,
    f2: type,
    i: () => subject?.node && sheet.makeInitial(subject.node),
    u: () => sheet.toggle("is_urgent"),
    c: () => sheet.toggle("is_committed"),
    n: () => selectNext(sheet, event.shiftKey ? -1 : 1),
  }[key];
}

function subjectItems(sheet: Sheet): MenuItem[] {
  const { subject, scene } = sheet;
  const owner = subject && ownerOf(scene, subject);
  if (!owner) return [];
  const [node, edge] = [nodeOf(scene, subject.node), edgeOf(scene, subject.edge)];
  const items: MenuItem[] = kindsOf(scene, owner)
    .filter((kind) => !isTestCode(kind))
    .map((kind) => ({ label: `${titleOf(kind)}…`, action: () => sheet.type({ ...subject, kind }) }));
  if (node) items.push({ label: "Add loop", action: () => sheet.addEdge(node.id, node.id, []) });
  if (node && !node.is_branchpoint)
    items.push(
      { label: "Make initial", action: () => sheet.makeInitial(node.id) },
      { label: node.is_urgent ? "Not urgent" : "Make urgent", action: () => sheet.toggle("is_urgent", [node]) },
      {
        label: node.is_committed ? "Not committed" : "Make committed",
        action: () => sheet.toggle("is_committed", [node]),
      },
    );
  if (edge && edge.source !== edge.target)
    items.push(
      { label: "Straighten", action: () => sheet.rearrange(sheet.bent(subject.edge!, [])) },
      { label: "Reverse", action: () => sheet.reverse(subject.edge!) },
    );
  return items;
}

/** For the selection, or else for this point of the background. */
export function menuItems(sheet: Sheet, point: Point): MenuItem[] {
  if (sheet.selection.length === 0)
    return [
      { label: "Add location", action: () => sheet.addNode(point, false) },
      { label: "Add branchpoint", action: () => sheet.addNode(point, true) },
      ...(copied.markup ? [{ label: "Paste", action: () => sheet.paste(copied.markup) }] : []),
      { label: "Select all", action: () => selectAll(sheet) },
    ];
  const copies = [
    // If the browser refuses, the menu can still paste it.
    { label: "Copy", action: () => navigator.clipboard.writeText(sheet.copy()).catch(() => undefined) },
    { label: "Duplicate", action: () => sheet.insert(sheet.markup()) },
  ];
  return [...subjectItems(sheet), ...(sheet.markup() ? copies : []), { label: "Delete", action: () => sheet.remove() }];
}
