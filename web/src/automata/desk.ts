// The state of the editor of one file: its drawing, what is shown and selected, and the way to change it.
import { batch, effect, signal, untracked } from "@preact/signals";
import type { Located } from "../library";
import { call, isConnected } from "../server";
import type { Point } from "../ui/Canvas";
import type { Document, Problem } from "../workspace/document";
import type { Range } from "../workspace/places";
import { type Drawing, type Edit, type Part, type Place, ownerPart, placeAt } from "./drawing";

export type Tool = "select" | "location" | "edge" | "branchpoint";

/** The drawing of a template if there is no kind, and otherwise a text. */
export type Page = Pick<Place, "template" | "kind">;

export interface Mark {
  place: Place;
  problem: Problem;
}

/** The drawing is missing if there is an error. */
interface Reading {
  text: string;
  drawing?: Drawing;
  error?: Located;
}

export class Desk {
  readonly reading = signal<Reading | null>(null);
  readonly showsXml = signal(false);
  readonly page = signal<Page>({ template: 0 });
  readonly tool = signal<Tool>("select");
  readonly snaps = signal(true);
  readonly selection = signal<Part[]>([]);
  /** The label that is being typed in place. */
  readonly typing = signal<Part | null>(null);
  /** They stay as they are until the problems of a new text are known, so that they do not flicker. */
  readonly marks = signal<Mark[]>([]);
  /** What the page has been asked to bring into view. */
  readonly revealed = signal<{ range: Range; place: Place } | null>(null);
  /** Where the pointer was last seen on the drawing. */
  readonly pointer = signal<Point | null>(null);
  private edited?: Reading;

  constructor(readonly document: Document) {}

  /** Whether the drawing is that of the present text. */
  get isCurrent() {
    return this.reading.peek()?.text === this.document.text.peek();
  }

  /** Follows the document until the result is called. */
  follow(): () => void {
    const stops = [effect(() => this.read()), effect(() => this.mark()), effect(() => this.reveal())];
    return () => stops.forEach((stop) => stop());
  }

  open(page: Page, selection: Part[] = []) {
    batch(() => {
      [this.page.value, this.selection.value] = [page, selection];
      this.typing.value = this.revealed.value = null;
    });
  }

  /** Edits that depend on the drawing are worked out when their turn has come. Gives the drawing after them. */
  async change(edits: Edit[] | ((drawing: Drawing) => Edit[]), group = ""): Promise<Drawing> {
    let drawing!: Drawing;
    await this.document.transform(async (text) => {
      const list = Array.isArray(edits) ? edits : edits(await this.drawingOf(text));
      const edited = await call<Required<Reading>>("automata.edit", { text, edits: list });
      [this.edited, drawing] = [edited, edited.drawing];
      return edited.text;
    }, group);
    return drawing;
  }

  private async drawingOf(text: string): Promise<Drawing> {
    const known = this.reading.peek();
    const { drawing, error } = known?.text === text ? known : await call<Reading>("automata.read", text);
    if (!drawing) throw new Error(error?.message);
    return drawing;
  }

  private read() {
    const text = this.document.text.value;
    if (text === this.edited?.text) this.reading.value = this.edited;
    else if (isConnected.value && !this.isCurrent) {
      this.edited = undefined;
      call<Reading>("automata.read", text).then(
        (reading) => text === this.document.text.peek() && this.takeForeign({ ...reading, text }),
        // It is read anew when the server is back.
        () => undefined,
      );
    }
  }

  /** For a text that comes from undoing, from the disk or from the XML view. */
  private takeForeign(reading: Reading) {
    const shape = (drawing?: Drawing) => drawing?.templates.map(({ edges }) => edges.length).join();
    batch(() => {
      // Edges and templates are known by their positions, which may now be those of others.
      if (shape(reading.drawing) !== shape(this.reading.peek()?.drawing)) this.open(this.page.peek());
      if (reading.error) this.showsXml.value = true;
      this.reading.value = reading;
    });
  }

  private mark() {
    const [{ text, list }, findings] = [this.document.problems.value, this.document.findings.value];
    const reading = this.reading.value;
    if (!reading?.drawing || reading.text !== text) return;
    const { drawing } = reading;
    const distinct = new Map([...list, ...findings].map((one) => [`${one.range?.from} ${one.message}`, one]));
    this.marks.value = [...distinct.values()].flatMap((problem) => {
      const place = problem.range && placeAt(drawing, problem.range.from);
      return place ? [{ place, problem }] : [];
    });
  }

  private reveal() {
    const [range, reading] = [this.document.revealed.value, this.reading.value];
    if (!range || !reading?.drawing || !this.isCurrent || this.showsXml.value) return;
    const place = placeAt(reading.drawing, range.from);
    untracked(() => {
      // The text editor shows what has no place on a drawing.
      if (!place) return void (this.showsXml.value = true);
      const { template, kind, node, edge } = place;
      if (node === undefined && edge === undefined) this.open({ template, kind });
      else this.open({ template }, [{ ...ownerPart(place), kind }]);
      [this.revealed.value, this.document.revealed.value] = [{ range, place }, null];
    });
  }
}
