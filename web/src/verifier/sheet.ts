// The queries of a model, as the library lists them, and changes to them.
import { effect, signal } from "@preact/signals";
import { call, isConnected, start } from "../server";
import type { Document } from "../workspace/document";
import { create, documents, openBehind, revision } from "../workspace/workspace";

export interface Query {
  key: string;
  /** Missing if it cannot be edited here. */
  position: number | null;
  /** Missing if it cannot be checked. */
  index: number | null;
  formula: string;
  comment: string;
  instance: string | null;
  lines: [number, number] | null;
}

export interface Listed {
  file: string | null;
  queries: Query[];
  /** An answer is stale once this has changed. */
  fingerprint: string;
}

export type Change =
  | { add: { formula: string; comment: string } }
  | { set: { position: number; formula: string; comment: string } }
  | { remove: { position: number } }
  | { swap: { position: number; with: number } };

export class Sheet {
  readonly listed = signal<Listed | null>(null);
  readonly failure = signal("");
  /** Whether there are edits that the list does not show yet. */
  readonly isBehind = signal(true);
  private fresh: Promise<void> = Promise.resolve();

  constructor(private readonly document: Document) {}

  /** Keeps the list up to date while it can be seen. Gives the function that ends this. */
  follow(): () => void {
    return effect(() => {
      const params = { path: this.document.path, settings: this.document.settings.value };
      void revision.value;
      this.isBehind.value = true;
      if (this.document.mode.value !== "Verify" || !isConnected.value) return;
      let isLatest = true;
      const { result, cancel } = start<Listed>("queries.list", params);
      this.fresh = result.then(
        (listed) => {
          if (!isLatest) return;
          [this.listed.value, this.failure.value, this.isBehind.value] = [listed, "", false];
          this.document.queryFile.value = listed.file;
        },
        (error: Error) => void (isLatest && (this.failure.value = error.message)),
      );
      return () => {
        isLatest = false;
        cancel();
      };
    });
  }

  /** Gives the list once it shows all that has been done. */
  async settled(): Promise<Listed | null> {
    await Promise.all(documents.peek().map((one) => one.settled()));
    for (let fresh; fresh !== this.fresh;) await (fresh = this.fresh);
    return this.listed.peek();
  }

  /** It is refused unless the queries that it is about are still where the user saw them. */
  async change(change: Change, ...about: Query[]) {
    const file = this.listed.peek()?.file;
    if (!file) return;
    const seen = about.map(({ position, formula }) => [position, formula]);
    const edit = (text: string) => call<string>("queries.edit", { file, text, change, seen });
    // The listing may not have a file yet that has just been made.
    const known = await openBehind(file).catch(() => undefined);
    if (!known) {
      const params = { path: this.document.path, settings: this.document.settings.peek() };
      const { head } = await call<{ head: string }>("queries.vocabulary", params).catch(() => ({ head: "" }));
      if (!(await create(file, head))) return;
    }
    await (known ?? (await openBehind(file))).transform(edit);
  }
}
