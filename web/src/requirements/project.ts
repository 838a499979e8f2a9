// A project of requirements as the library describes it, shared by the modes of its file.
import { effect, signal } from "@preact/signals";
import { call, isConnected } from "../server";
import type { Document } from "../workspace/document";

export interface Fields {
  id: string;
  parent: string;
  rationale: string;
  text: string;
}

type Stretch = [from: number, to: number];

export interface Timeline {
  mode: [string, Stretch] | null;
  scope: Stretch[];
  marks: [string, number][];
  duties: ["always" | "never" | "once" | "not always", Stretch][];
}

export interface Requirement extends Fields {
  kind: "sentence" | "free-form" | "invalid";
  error: string | null;
  /** Their ends are in UTF-8 bytes. */
  fields: { name: string; start: number; end: number }[];
  meaning: string;
  future: string;
  future_infinite: string;
  past: string;
  timeline: Timeline | null;
}

export interface Variable {
  project: string;
  component: string;
  name: string;
  role: string;
  sort: string;
  definition: string | null;
}

export type Change =
  | { add: { after: number | null; fields: Fields } }
  | { set: { position: number; fields: Fields } }
  | { remove: { position: number } }
  | { declare: Variable };

const projects = new WeakMap<Document, Project>();

export class Project {
  /** With the text that it describes. */
  readonly overview = signal<{ text: string; requirements: Requirement[]; variables: Variable[] } | null>(null);
  readonly failure = signal("");
  /** The length of a step. Without one, a unit of time is a step. */
  readonly tick = signal("");
  readonly reading = signal<"future" | "past">("future");

  private constructor(readonly document: Document) {
    effect(() => {
      const [text, tick] = [document.text.value, this.tick.value];
      const isCurrent = () => text === document.text.peek() && tick === this.tick.peek();
      if (!isConnected.value) return;
      call<{ requirements: Requirement[]; variables: Variable[] }>("lab.overview", this.params()).then(
        (found) => void (isCurrent() && ([this.overview.value, this.failure.value] = [{ ...found, text }, ""])),
        (error: Error) => void (isCurrent() && (this.failure.value = error.message)),
      );
    });
  }

  static of(document: Document): Project {
    if (!projects.has(document)) projects.set(document, new Project(document));
    return projects.get(document)!;
  }

  get requirements(): Requirement[] {
    return this.overview.value?.requirements ?? [];
  }

  params() {
    return { project: this.document.path, tick: this.tick.peek().trim() || null, reading: this.reading.peek() };
  }

  change(change: Change, group = ""): Promise<void> {
    return this.document.transform((text) => call<string>("lab.edit", [this.document.path, text, change]), group);
  }
}
