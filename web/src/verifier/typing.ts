// What has been typed for a query but is not in its file yet. It stays with that query, also over a reload.
import { type Signal, signal } from "@preact/signals";
import type { Document } from "../workspace/document";
import { listing } from "../workspace/workspace";
import type { Query } from "./sheet";

interface Typed {
  formula?: string;
  comment?: string;
}

/** A missing query is the one that is about to be added. */
export class Typing {
  private readonly place: string;
  private readonly all: Signal<Map<string, Typed>>;

  constructor({ path }: Document) {
    this.place = `typed:${listing.peek()?.folder}/${path}`;
    this.all = signal(new Map(JSON.parse(localStorage.getItem(this.place) ?? "[]") as [string, Typed][]));
  }

  of(query: Query | undefined): Typed {
    return this.all.value.get(query?.key ?? "") ?? {};
  }

  set(query: Query | undefined, typed: Typed) {
    const all = new Map(this.all.peek()).set(query?.key ?? "", typed);
    if (typed.formula === undefined && typed.comment === undefined) all.delete(query?.key ?? "");
    this.all.value = all;
    localStorage.setItem(this.place, JSON.stringify([...all]));
  }

  /** What was typed while it was being written goes to the query that it has become. */
  written(old: Query | undefined, written: Required<Typed>, fresh: Query | undefined) {
    const typed = this.of(old);
    const later = (part: keyof Typed) => (typed[part] === written[part] ? undefined : typed[part]);
    this.set(old, {});
    this.set(fresh, { formula: later("formula"), comment: later("comment") });
  }
}
