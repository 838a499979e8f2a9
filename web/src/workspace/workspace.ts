// The opened folder, and the files that are open.
import { computed, effect, signal } from "@preact/signals";
import { call, isConnected, start } from "../server";
import { askText, choose, complain } from "../ui/overlays";
import { Document, type Stored } from "./document";
import { type Draft, keepDraftsFor, localDrafts } from "./drafts";
import { nameOf, queriesBeside } from "./languages";
import type { Range } from "./places";

export interface Entry {
  path: string;
  /** It changes whenever the file does. */
  stamp: string;
}

interface Listing {
  folder: string;
  files: Entry[];
  /** Whether there are too many to list them all. */
  is_cut: boolean;
  /** The files that have unsaved text. */
  drafts: string[];
}

export const listing = signal<Listing | null>(null);
export const documents = signal<Document[]>([]);
export const current = signal<Document | null>(null);
/** Changes with any file, saved or not. A result is stale if this is no longer what it was. */
export const revision = computed(() => ({
  files: listing.value?.files,
  texts: documents.value.map((one) => one.text.value),
}));

const opening = new Map<string, Promise<Document>>();

async function load(path: string, local?: Draft | null): Promise<Document> {
  const found = await call<{ stored: Stored | null; draft: Draft | null }>("files.open", { path });
  const [{ stored }, draft] = [found, local === undefined ? found.draft : local];
  const text = draft?.text ?? stored?.text;
  if (text === undefined) throw new Error(`there is no file ${path}`);
  const isBehind = draft !== null && draft.base !== (stored?.version ?? null) && text !== stored?.text;
  const document = new Document(path, isBehind ? { text: "", version: draft.base ?? "" } : stored, text);
  if (isBehind) document.conflict.value = { theirs: stored };
  if (local !== undefined) document.keepDraft();
  documents.value = [...documents.value, document];
  return document;
}

function documentOf(path: string, local?: Draft | null): Promise<Document> {
  const known = documents.peek().find((one) => one.path === path);
  if (known) return Promise.resolve(known);
  const loading = opening.get(path) ?? load(path, local).finally(() => opening.delete(path));
  opening.set(path, loading);
  return loading;
}

/** Shows a file, and a place in it. */
export async function open(path: string, range?: Range): Promise<Document> {
  const document = (current.value = await documentOf(path));
  if (range) document.show(range);
  return document;
}

/** For a file that is not on the disk yet. */
export function startFile(path: string, text: string): Document {
  const document = new Document(path, null, text);
  documents.value = [...documents.value, document];
  document.keepDraft();
  return document;
}

/** Opens a file without showing it. */
export const openBehind = documentOf;

/** The open file of its queries, which is saved with it. */
export function companionOf({ path }: Document): Document | undefined {
  return documents.value.find((one) => one.path === queriesBeside(path));
}

/** The file that the user's edits go to, in the mode that is shown. */
export function edited(document: Document): Document | undefined {
  if (document.mode.value === "Lab") return companionOf(document);
  if (document.mode.value !== "Verify") return document;
  return documents.value.find(({ path }) => path === document.queryFile.value);
}

/** The old file stays, since it may serve another model too. */
async function copyQueries(fromModel: string, toModel: string) {
  const [from, to] = [queriesBeside(fromModel), queriesBeside(toModel)];
  if (!from || !to || from === to) return;
  const { stored, draft } = await call<{ stored: Stored | null; draft: Draft | null }>("files.open", { path: from });
  const text = draft?.text ?? stored?.text;
  if (text !== undefined) await create(to, text, from);
}

function drop(document: Document) {
  const position = documents.value.indexOf(document);
  documents.value = documents.value.filter((other) => other !== document);
  if (current.value === document) current.value = documents.value[position] ?? documents.value.at(-1) ?? null;
  document.keepDraft(document.base.value?.text);
}

export async function close(document: Document) {
  if (document.isUnsaved.value) {
    const choice = await choose(`Save ${nameOf(document.path)}?`, "It has changes that are not saved.", [
      "Discard",
      "Save",
    ]);
    if (!choice || (choice === "Save" && !(await save(document)))) return;
  }
  drop(document);
}

/** The file is written only if it still has this version, or is missing if that is nothing. Otherwise gives what is there. */
function write(path: string, text: string, base: string | null, like?: string) {
  return call<{ saved?: string; theirs?: Stored | null }>("files.save", { path, text, base, like });
}

export async function save(document: Document, base = document.base.value?.version ?? null): Promise<boolean> {
  await document.expected;
  await document.settled();
  const companion = companionOf(document);
  if (companion?.isUnsaved.value && !(await save(companion))) {
    current.value = companion;
  }
  const text = document.text.value;
  const { saved, theirs } = await write(document.path, text, base);
  document.conflict.value = saved === undefined ? { theirs: theirs ?? null } : null;
  if (saved === undefined) return false;
  document.base.value = { text, version: saved };
  document.keepDraft();
  return true;
}

/** Asks before it replaces a file. */
export async function create(path: string, text: string, like?: string): Promise<boolean> {
  let { saved, theirs } = await write(path, text, null, like);
  while (saved === undefined) {
    if (!(await choose(`Replace ${path}?`, "There is already a file of this name.", ["Replace"]))) return false;
    ({ saved, theirs } = await write(path, text, theirs?.version ?? null, like));
  }
  const document = documents.value.find((one) => one.path === path);
  if (document) takeTheirs(document, { text, version: saved });
  return true;
}

export async function saveAs(document: Document) {
  const path = await askText("Save as", "Name", document.path, "Save");
  if (path === document.path) await save(document);
  else if (path && (await create(path, document.text.value, document.path))) {
    await copyQueries(document.path, path);
    await open(path);
    drop(document);
  }
}

export async function rename(from: string) {
  const to = await askText("Rename", "Name", from, "Rename");
  if (!to || to === from) return;
  await call("files.rename", { from, to });
  await copyQueries(from, to);
  const old = documents.value.find((one) => one.path === from);
  if (!old) return;
  const renamed = await documentOf(to);
  renamed.edit(old.text.value);
  [renamed.base.value, renamed.conflict.value] = [old.base.value, old.conflict.value];
  renamed.keepDraft();
  if (current.value === old) current.value = renamed;
  drop(old);
}

export async function remove(path: string) {
  if (
    !(await choose(`Delete ${path}?`, "It is moved to the hidden folder .fusee/deleted, with any unsaved edits.", [
      "Delete",
    ]))
  )
    return;
  await call("files.delete", { path });
  documents.value.filter((one) => one.path === path).forEach(drop);
}

/** The text so far can still be had back by undoing. */
export function takeTheirs(document: Document, theirs: Stored) {
  [document.base.value, document.conflict.value] = [theirs, null];
  document.edit(theirs.text);
  document.keepDraft();
}

async function refresh(document: Document) {
  const before = document.base.value;
  const { stored } = await call<{ stored: Stored | null }>("files.open", { path: document.path });
  if (document.base.value !== before) return;
  if (stored?.version === before?.version) document.conflict.value = null;
  else if (stored && (!document.isUnsaved.value || stored.text === document.text.value)) takeTheirs(document, stored);
  else document.conflict.value = { theirs: stored };
}

const tabsKey = () => `tabs:${listing.peek()?.folder}`;

async function restore(first: Listing) {
  keepDraftsFor(first.folder);
  const [asked, local] = [decodeURIComponent(location.hash.slice(1)), new Map(localDrafts())];
  const tabs = (JSON.parse(localStorage.getItem(tabsKey()) ?? "[]") as string[]).filter((tab) =>
    first.files.some(({ path }) => path === tab),
  );
  for (const path of new Set([...tabs, ...first.drafts, ...local.keys(), ...(asked ? [asked] : [])])) {
    await documentOf(path, local.get(path)).catch(complain);
  }
  current.value ??= documents.value.find(({ path }) => path === asked) ?? documents.value[0] ?? null;
  effect(() => localStorage.setItem(tabsKey(), JSON.stringify(documents.value.map(({ path }) => path))));
  effect(() => history.replaceState(null, "", `#${encodeURIComponent(current.value?.path ?? "")}`));
}

function follow(fresh: Listing) {
  const old = listing.peek();
  listing.value = fresh;
  if (!old) return void restore(fresh);
  const stamp = ({ files }: Listing, document: Document) => files.find(({ path }) => path === document.path)?.stamp;
  for (const document of documents.peek()) {
    if (stamp(old, document) !== stamp(fresh, document)) refresh(document).catch(complain);
  }
}

effect(() => {
  if (isConnected.value) start("files.watch", null, follow).result.catch(() => undefined);
});
