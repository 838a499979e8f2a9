// The state of the lab: the traces of a project, which are a file beside it, and what the library says of one.
import { computed, effect, signal, untracked } from "@preact/signals";
import type { Column, Trace } from "../library";
import { Project } from "../requirements/project";
import { call, isConnected } from "../server";
import { complain } from "../ui/overlays";
import type { Document } from "../workspace/document";
import { queriesBeside } from "../workspace/languages";
import { companionOf, listing, openBehind, startFile } from "../workspace/workspace";
import { type Sketch, blank, read, write } from "./sketch";

export interface Judgement {
  position: number;
  verdict: "holds" | "fails" | null;
  explanation: string[];
  notes: string[];
  inputs: [name: string, isBoolean: boolean][];
  values: Column | null;
  inside: Column | null;
  triggers: Column | null;
  deadline: number | null;
  violation: [number, number] | null;
  derived: Column[];
  parts: Column[];
}

/** A column of booleans arrives as the lengths of its stretches. */
function unpack(column: Column & { first?: boolean; lengths?: number[] }) {
  const { first = false, lengths } = column;
  if (!lengths) return;
  let step = 0;
  [column.kind, column.changes] = ["define", [[0, first]]];
  lengths.forEach((length, at) => column.changes.push([(step += length), at % 2 === 0 ? !first : first]));
}

const benches = new WeakMap<Document, Bench>();

export class Bench {
  readonly project: Project;
  readonly file: string;
  private readonly unwritten = signal([blank("Trace 1", [])]);
  /** Nothing while its file is being opened, or if that cannot be read. */
  readonly traces = computed(() => {
    const holder = companionOf(this.document);
    if (holder) return read(holder.text.value);
    return listing.value?.files.some(({ path }) => path === this.file) ? undefined : this.unwritten.value;
  });
  readonly saved = computed(() => read(companionOf(this.document)?.base.value?.text ?? "") ?? []);
  readonly selected = signal(0);
  /** A log that is too long to be kept among the traces. It is only looked at. */
  readonly log = signal<Sketch | null>(null);
  readonly sketch = computed(
    () => this.log.value ?? this.traces.value?.[this.selected.value] ?? this.traces.value?.at(-1),
  );
  readonly unfolded = signal<number[]>([]);
  readonly judged = signal<{ sketch?: Sketch; all: Judgement[] }>({ all: [] });
  readonly failure = signal("");
  private question?: unknown[];
  private isAsking = false;

  private constructor(readonly document: Document) {
    [this.project, this.file] = [Project.of(document), queriesBeside(document.path)!];
    effect(() => {
      const isNeeded = document.mode.value === "Lab" && !companionOf(document) && !this.traces.value;
      if (isNeeded) untracked(() => openBehind(this.file).catch(complain));
    });
    effect(() => {
      const [{ reading, overview }, sketch] = [this.project, this.sketch.value];
      void reading.value;
      if (
        document.mode.value !== "Lab" ||
        !isConnected.value ||
        !sketch ||
        overview.value?.text !== document.text.value
      )
        return;
      const shown = overview.value.requirements.flatMap(({ id }, position) =>
        sketch.requirements.includes(id) ? [position] : [],
      );
      this.question = [this.params(), sketch, shown, this.unfolded.value];
      untracked(() => void this.ask());
    });
  }

  static of(document: Document): Bench {
    if (!benches.has(document)) benches.set(document, new Bench(document));
    return benches.get(document)!;
  }

  /** One at a time, and then the latest. */
  private async ask() {
    if (this.isAsking) return;
    this.isAsking = true;
    for (let question; (question = this.question);) {
      this.question = undefined;
      try {
        const all = await call<Judgement[]>("lab.judge", question);
        for (const { values, inside, triggers, derived, parts } of all)
          for (const column of [values, inside, triggers, ...derived, ...parts]) if (column) unpack(column);
        this.judged.value = { all, sketch: question[1] as Sketch };
        this.failure.value = "";
      } catch (error) {
        [this.judged.value, this.failure.value] = [{ all: [] }, (error as Error).message];
      }
    }
    this.isAsking = false;
  }

  store(traces: Sketch[], group = "") {
    if (!this.traces.peek()) return;
    (companionOf(this.document) ?? startFile(this.file, write(this.unwritten.peek()))).edit(write(traces), group);
  }

  update(change: (sketch: Sketch) => Sketch, group = "") {
    const [old, traces] = [this.sketch.peek(), this.traces.peek()];
    if (this.log.peek()) this.log.value = change(this.log.peek()!);
    else if (old && traces) this.store(traces.with(traces.indexOf(old), change(old)), group);
  }

  params() {
    return { ...this.project.params(), tick: this.sketch.peek()?.tick ?? null };
  }

  async load(): Promise<Sketch[]> {
    if (!this.traces.peek()) await openBehind(this.file);
    return this.traces.peek() ?? [];
  }

  async relink(from: string, to: string) {
    const traces = await this.load();
    const relinked = traces.map((one) => ({
      ...one,
      requirements: one.requirements.map((id) => (id === from ? to : id)),
    }));
    if (!companionOf(this.document)) this.unwritten.value = relinked;
    else this.store(relinked);
  }

  freeId(wanted: string): string {
    let id = wanted;
    for (let number = 2; this.traces.peek()?.some((one) => one.id === id); number++)
      id = `${wanted.replace(/ \d+$/, "")} ${number}`;
    return id;
  }

  add(sketch: Sketch) {
    const traces = this.traces.peek() ?? [];
    this.store([...traces, { ...sketch, id: this.freeId(sketch.id) }]);
    [this.selected.value, this.log.value] = [traces.length, null];
  }

  private async enter() {
    await this.load();
    [this.log.value, this.document.mode.value] = [null, "Lab"];
  }

  /** Shows a trace of these requirements, which is new if there is none yet. */
  async open(requirements: string[]) {
    await this.enter();
    const traces = this.traces.peek() ?? [];
    const known = traces.findIndex((one) => requirements.every((id) => one.requirements.includes(id)));
    if (known >= 0) this.selected.value = known;
    else if (!companionOf(this.document)) this.unwritten.value = [blank("Trace 1", requirements)];
    else this.add(blank("Trace 1", requirements));
  }

  async openConflict(requirements: string[], trace: Trace) {
    const sketch = await call<Sketch>("lab.sketch", trace);
    await this.enter();
    this.project.reading.value = "past";
    this.add({
      ...sketch,
      id: "Conflict 1",
      description: "No outputs can answer the last inputs.",
      tick: this.project.params().tick ?? undefined,
      requirements,
    });
  }
}
