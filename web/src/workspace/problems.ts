// Keeps the problems of all files up to date: those of the open ones while typing, and the others one by one.
import { effect, signal, untracked } from "@preact/signals";
import type { Located } from "../library";
import { type Call, isConnected, start } from "../server";
import type { Document } from "./document";
import { rangeOf } from "./places";
import { current, documents, listing, revision } from "./workspace";

const TYPING_MILLISECONDS = 120;
const QUIET_MILLISECONDS = 700;

/** By the file that was opened to find them. A problem may lie in a file that this imports. */
export const problems = signal(new Map<string, Located[]>());

/** For each file, the files that were read for it, each with its stamp or its unsaved text at that time. */
const readFor = new Map<string, [string, unknown][]>();
let [round, running] = [0, undefined as Call<unknown> | undefined];

function stateOf(path: string): unknown {
  const document = documents.peek().find((one) => one.path === path);
  return document?.text.peek() ?? listing.peek()?.files.find((entry) => entry.path === path)?.stamp;
}

/** Gives a test of whether the file, what it imports and its constants are still as they are now. */
export function fingerprint(document: Document): () => boolean {
  const paths = [document.path, ...(readFor.get(document.path) ?? []).flatMap(([read]) => read || [])];
  const [states, settings] = [paths.map(stateOf), document.settings.peek()];
  return () =>
    revision.value && settings === document.settings.value && paths.every((path, at) => stateOf(path) === states[at]);
}

async function examine(path: string, own: number) {
  const document = documents.peek().find((one) => one.path === path);
  const settings = document?.settings.peek() ?? [];
  const isCurrent = readFor
    .get(path)
    ?.every(([read, state]) => (read ? stateOf(read) : JSON.stringify(settings)) === state);
  if (isCurrent && (!document || document.problems.peek().text === document.text.peek())) return;
  const call = start<{ problems: Located[]; read: string[] }>("library.problems", { path, settings });
  running = call;
  const { problems: found, read } = await call.result;
  if (own !== round) return;
  readFor.set(path, [
    ["", JSON.stringify(settings)],
    ...[path, ...read].map((one): [string, unknown] => [one, stateOf(one)]),
  ]);
  problems.value = new Map(problems.peek()).set(path, found);
  if (document) {
    const text = document.text.peek();
    const list = found.map((one) => ({ ...one, range: one.file === path ? rangeOf(one, text) : undefined }));
    document.problems.value = { text, list };
  }
}

async function examineAll(own: number) {
  const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const paths = new Set([...documents.peek(), ...(listing.peek()?.files ?? [])].map(({ path }) => path));
  if ([...problems.peek().keys()].some((path) => !paths.has(path))) {
    problems.value = new Map([...problems.peek()].filter(([path]) => paths.has(path)));
    [...readFor.keys()].filter((path) => !paths.has(path)).forEach((path) => readFor.delete(path));
  }
  await pause(TYPING_MILLISECONDS);
  const shown = current.peek();
  if (shown && own === round) await examine(shown.path, own);
  await pause(QUIET_MILLISECONDS);
  for (const path of paths) if (own === round) await examine(path, own);
}

effect(() => {
  void [revision.value, current.value?.settings.value];
  running?.cancel();
  round++;
  if (isConnected.value) untracked(() => examineAll(round).catch(() => undefined));
});

/** Each once, in the order of their files and lines. */
export function allProblems(): Located[] {
  const placed = [...problems.value].flatMap(([path, found]) =>
    found.map((one) => ({ ...one, file: one.file ?? path })),
  );
  const distinct = new Map(placed.map((one) => [[one.file, one.line, one.column, one.message].join(), one]));
  return [...distinct.values()].sort(
    (one, other) => one.file.localeCompare(other.file) || (one.line ?? 0) - (other.line ?? 0),
  );
}
