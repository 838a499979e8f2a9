// A file that is open. Its text is the only truth: every editor turns what the user does into a new text.
import { type Signal, computed, signal } from "@preact/signals";
import type { Located, Trace } from "../library";
import { call } from "../server";
import { forgetLocally, keepLocally } from "./drafts";
import { type Language, languageOf } from "./languages";
import type { Range } from "./places";

export type Mode = "Edit" | "Simulate" | "Verify" | "Sanity" | "Lab" | "Realize" | "System";

/** A file as it is on the disk. The version stands for its bytes. */
export interface Stored {
  text: string;
  version: string;
}

/** A diagnostic in this file. */
export interface Problem extends Located {
  range?: Range;
}

/** A trace for the simulator to open. */
export interface Replay {
  trace: Trace;
  /** What it is the answer to. */
  title: string;
  /** The row to show first. */
  row: number;
  /** The constants that it was found with. */
  settings: [string, string][];
}

const MOST_UNDO_STEPS = 500;
/** Edits of one group are undone together, unless there is such a pause between them. */
const GROUPING_MILLISECONDS = 800;

/** Storing more in the browser would slow each key down, so that is done only if the server fails to. */
const LARGE_TEXT = 200_000;

export class Document {
  readonly language: Language;
  readonly text: Signal<string>;
  /** What the edits started from. Nothing if the file has not been saved yet. */
  readonly base: Signal<Stored | null>;
  /** Set while the disk has something else than `base` and there are edits too. The text is missing if the file is. */
  readonly conflict = signal<{ theirs: Stored | null } | null>(null);
  readonly isUnsaved = computed(() => this.text.value !== this.base.value?.text);
  readonly mode = signal<Mode>("Edit");
  /** Errors and static findings, with the text that they were found in. */
  readonly problems = signal<{ text: string; list: Problem[] }>({ text: "", list: [] });
  /** What the last run of the sanity checks has found in the present text. */
  readonly findings = signal<Problem[]>([]);
  /** Whoever shows this place or this trace sets it back to nothing. */
  readonly revealed = signal<Range | null>(null);
  readonly replay = signal<Replay | null>(null);
  /** Values for constants and placeholders, which every request about the file carries. */
  readonly settings = signal<[string, string][]>([]);
  /** The file that the verifier keeps its queries in. */
  readonly queryFile = signal<string | null>(null);
  private readonly history = signal({ past: [] as string[], future: [] as string[] });
  readonly canUndo = computed(() => this.history.value.past.length > 0);
  readonly canRedo = computed(() => this.history.value.future.length > 0);
  private last = { group: "", time: 0 };
  expected: Promise<unknown> = Promise.resolve();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly path: string,
    base: Stored | null,
    text: string,
  ) {
    [this.language, this.text, this.base] = [languageOf(path), signal(text), signal(base)];
  }

  /** Edits that follow each other closely with the same `group`, such as typing, are one step to undo. */
  edit(text: string, group = "") {
    if (text === this.text.peek()) return;
    const [{ past }, time] = [this.history.peek(), performance.now()];
    const goesOn = group !== "" && group === this.last.group && time - this.last.time < GROUPING_MILLISECONDS;
    this.history.value = { past: goesOn ? past : [...past.slice(1 - MOST_UNDO_STEPS), this.text.peek()], future: [] };
    this.last = { group, time };
    this.replace(text);
  }

  /** For an edit that the server works out. Each waits for those before it, and is made anew if the text has changed. */
  transform(change: (text: string) => Promise<string>, group = ""): Promise<void> {
    const attempt = async (): Promise<void> => {
      const before = this.text.peek();
      const after = await change(before);
      return this.text.peek() === before ? this.edit(after, group) : attempt();
    };
    const done = this.queue.then(attempt);
    this.queue = done.catch(() => undefined);
    return done;
  }

  /** Makes saving wait for work that will end in an edit. */
  expect(work: Promise<unknown>) {
    this.expected = work.catch(() => undefined);
  }

  /** Ends once the edits that are under way have been made. */
  async settled() {
    for (let queue; queue !== this.queue;) await (queue = this.queue);
  }

  undo() {
    const { past, future } = this.history.peek();
    this.travel(past.at(-1), { past: past.slice(0, -1), future: [...future, this.text.peek()] });
  }

  redo() {
    const { past, future } = this.history.peek();
    this.travel(future.at(-1), { past: [...past, this.text.peek()], future: future.slice(0, -1) });
  }

  private travel(text: string | undefined, history: { past: string[]; future: string[] }) {
    if (text === undefined) return;
    [this.history.value, this.last] = [history, { group: "", time: 0 }];
    this.replace(text);
  }

  private replace(text: string) {
    // The server must have the text before anything asks about it.
    this.keepDraft(text);
    [this.text.value, this.findings.value] = [text, []];
  }

  /** The server keeps unsaved text, and the browser does for as long as the server has not confirmed that. */
  keepDraft(text = this.text.peek()) {
    const base = this.base.peek();
    const draft = text === base?.text ? null : { text, base: base?.version ?? null };
    if (text.length < LARGE_TEXT) keepLocally(this.path, draft);
    else forgetLocally(this.path);
    call("files.draft", { path: this.path, draft }).then(
      () => text === this.text.peek() && forgetLocally(this.path),
      () => text === this.text.peek() && keepLocally(this.path, draft),
    );
  }

  show(range: Range | undefined) {
    [this.mode.value, this.revealed.value] = ["Edit", range ?? null];
  }

  simulate(replay: Replay) {
    [this.replay.value, this.mode.value] = [replay, "Simulate"];
  }
}
