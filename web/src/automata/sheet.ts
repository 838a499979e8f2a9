// What can be done to the template that is shown.
import type { Signal } from "@preact/signals";
import type { Point } from "../ui/Canvas";
import { complain } from "../ui/overlays";
import { arranged, lacksPlaces } from "./arrangement";
import type { Desk } from "./desk";
import { type Edit, type Part, type Template, edgeOf, isWhole, kindsOf, ownerOf, ownerPart } from "./drawing";
import { GRID, ORIGIN, plus, rounded } from "./geometry";
import { moved, movesBetween } from "./moving";
import { nailsFor } from "./placing";

const PASTE_OFFSET = { x: 3 * GRID, y: 3 * GRID };

/** For the menu, which cannot read the system's clipboard. Each paste lands further away. */
export const copied = { markup: "", by: ORIGIN };

export class Sheet {
  constructor(
    readonly desk: Desk,
    readonly index: number,
    /** As it is in the file. */
    private readonly stored: Template,
    /** As it is shown. */
    readonly scene: Template,
    /** Shown in place of the file's drawing during a drag, and until the file has caught up. */
    readonly preview: Signal<Template | null>,
  ) {}

  get selection(): Part[] {
    return this.desk.selection.value.filter((part) => ownerOf(this.scene, part));
  }

  /** The node or edge that all the selection belongs to. */
  get subject(): Part | undefined {
    const [first, ...others] = this.selection.map(ownerPart);
    return others.every(({ node, edge }) => node === first?.node && edge === first?.edge) ? first : undefined;
  }

  get selectedNodes() {
    const ids = new Set(this.selection.filter(isWhole).map(({ node }) => node));
    return this.scene.nodes.filter(({ id }) => ids.has(id));
  }

  select(parts: Part[]) {
    this.desk.selection.value = parts;
  }

  snapped(point: Point): Point {
    return rounded(point, this.desk.snaps.peek() ? GRID : 1);
  }

  /** A layout that is only on the screen goes into the file with the first change. Gives the template afterwards. */
  async apply(edits: Edit[], to = this.scene, group = ""): Promise<Template | undefined> {
    if (!this.desk.isCurrent) return undefined;
    const moves = movesBetween(this.index, lacksPlaces(this.stored) ? this.stored : this.scene, to);
    const drawing = await this.desk.change([...moves, ...edits], group).catch(complain);
    return drawing?.templates[this.index];
  }

  async rearrange(to: Template, group = "") {
    this.preview.value = to;
    await this.apply([], to, group);
    if (this.preview.peek() === to) this.preview.value = null;
  }

  nudge(by: Point) {
    void this.rearrange(moved(this.scene, this.selection, by), "nudge");
  }

  async layOut() {
    const text = this.desk.document.text.peek();
    const scene = await arranged(this.scene);
    if (text === this.desk.document.text.peek()) await this.rearrange(scene);
  }

  /** Opens a label to be typed in place: that of the part, or else its owner's first. */
  type(part: Part, scene = this.scene) {
    const owner = ownerOf(scene, part);
    const kind = part.kind ?? (owner && kindsOf(scene, owner)[0]);
    if (kind) this.desk.typing.value = { ...ownerPart(part), kind };
  }

  async addNode(at: Point, isBranchpoint: boolean) {
    const edit = { template: this.index, is_branchpoint: isBranchpoint, at: this.snapped(at) };
    const after = await this.apply([{ do: "add_node", ...edit }]);
    const node = after?.nodes.findLast((one) => one.is_branchpoint === isBranchpoint)?.id;
    if (node === undefined) return;
    this.select([{ node }]);
    this.type({ node }, after);
  }

  async addEdge(source: string, target: string, drawn: Point[]) {
    const nails = drawn.length > 0 ? drawn : nailsFor(this.scene, source, target);
    const after = await this.apply([{ do: "add_edge", template: this.index, source, target, nails }]);
    if (after) this.select([{ edge: after.edges.length - 1 }]);
  }

  /** The scene with other nails on this edge. */
  bent(edge: number, nails: Point[]): Template {
    return { ...this.scene, edges: this.scene.edges.map((one, index) => (index === edge ? { ...one, nails } : one)) };
  }

  reconnect(edge: number, source: string, target: string) {
    const old = edgeOf(this.scene, edge);
    if (!old || (old.source === source && old.target === target)) return;
    const keepsNails = old.nails.length > 0 && source !== target && old.source !== old.target;
    const others = { ...this.scene, edges: this.scene.edges.toSpliced(edge, 1) };
    const bent = this.bent(edge, keepsNails ? old.nails : nailsFor(others, source, target));
    void this.apply([{ do: "connect", owner: { template: this.index, edge }, source, target }], bent);
  }

  reverse(edge: number) {
    const { source, target, nails } = this.scene.edges[edge]!;
    const owner = { template: this.index, edge };
    void this.apply([{ do: "connect", owner, source: target, target: source }], this.bent(edge, nails.toReversed()));
  }

  remove(parts = this.selection) {
    const [template, wholes] = [this.index, parts.filter(isWhole)];
    if (parts.length === 0) return;
    const labels = parts.flatMap(({ kind, ...part }): Edit[] =>
      kind ? [{ do: "write", owner: { template, ...part }, kind, text: "" }] : [],
    );
    const edges = this.scene.edges.map((edge, index) => ({
      ...edge,
      nails: edge.nails.filter((_, nail) => !parts.some((part) => part.edge === index && part.nail === nail)),
    }));
    const gone = { nodes: wholes.flatMap(({ node }) => node ?? []), edges: wholes.flatMap(({ edge }) => edge ?? []) };
    this.select([]);
    void this.apply([...labels, { do: "remove", template, ...gone }], { ...this.scene, edges });
  }

  paint(color: string | null) {
    const owners = this.selection.filter(isWhole).map((part) => ({ template: this.index, ...part }));
    const parts = owners.length > 0 || !this.subject ? owners : [{ template: this.index, ...this.subject }];
    void this.apply(parts.map((owner) => ({ do: "paint", owner, color })));
  }

  makeInitial(node: string) {
    void this.apply([{ do: "make_initial", template: this.index, node }]);
  }

  /** A location is at most one of the two. */
  toggle(flag: "is_urgent" | "is_committed", locations = this.selectedNodes.filter((node) => !node.is_branchpoint)) {
    const flags = { is_urgent: false, is_committed: false, [flag]: !locations.every((node) => node[flag]) };
    void this.apply(
      locations.map(({ id }) => ({ do: "set_urgency", owner: { template: this.index, node: id }, ...flags })),
    );
  }

  /** The XML of the selected nodes and of the edges between them. A selected edge takes its ends along. */
  markup(): string {
    const wholes = this.selection.filter(isWhole);
    const ids = new Set(
      wholes.flatMap(({ node, edge }) => [node, edgeOf(this.scene, edge)?.source, edgeOf(this.scene, edge)?.target]),
    );
    const nodes = this.stored.nodes.filter(({ id }) => ids.has(id));
    const edges = this.stored.edges.filter(({ source, target }) => ids.has(source) && ids.has(target));
    const text = this.desk.reading.peek()?.text ?? "";
    return [...nodes, ...edges].map(({ range }) => text.slice(range.from, range.to)).join("\n");
  }

  copy(): string {
    const markup = this.markup();
    if (markup) Object.assign(copied, { markup, by: ORIGIN });
    return markup;
  }

  paste(markup: string) {
    Object.assign(copied, { markup, by: plus(markup === copied.markup ? copied.by : ORIGIN, PASTE_OFFSET) });
    return this.insert(markup, copied.by);
  }

  async insert(markup: string, by = PASTE_OFFSET) {
    const after = markup && (await this.apply([{ do: "paste", template: this.index, markup, by }]));
    if (!after) return;
    const known = new Set(this.scene.nodes.map(({ id }) => id));
    this.select([
      ...after.nodes.filter(({ id }) => !known.has(id)).map(({ id }) => ({ node: id })),
      ...after.edges.map((_, edge) => ({ edge })).slice(this.scene.edges.length),
    ]);
  }
}
