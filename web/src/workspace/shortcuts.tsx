// The keys that work everywhere.
import { signal } from "@preact/signals";
import { isTakenOver } from "../server";
import { Dialog, complain, show } from "../ui/overlays";
import type { Document } from "./document";
import { modesOf } from "./DocumentView";
import { newFile } from "./Welcome";
import { close, current, documents, edited, save, saveAs } from "./workspace";

export const showsProblems = signal(false);

function onDocument(action: (document: Document) => unknown) {
  return () => current.value && Promise.resolve(action(current.value)).catch(complain);
}

const turn = (step: number) =>
  onDocument(
    (document) =>
      (current.value = documents.value.at((documents.value.indexOf(document) + step) % documents.value.length) ?? null),
  );
const mode = (position: number) =>
  onDocument((document) => (document.mode.value = modesOf(document)[position] ?? document.mode.value));

const SHORTCUTS: [keys: string, purpose: string, action: () => unknown][] = [
  ["Ctrl+S", "Save", onDocument(save)],
  ["Ctrl+Shift+S", "Save as", onDocument(saveAs)],
  ["Ctrl+Z", "Undo", onDocument((document) => edited(document)?.undo())],
  ["Ctrl+Shift+Z", "Redo", onDocument((document) => edited(document)?.redo())],
  ["Ctrl+Y", "Redo", onDocument((document) => edited(document)?.redo())],
  ["Alt+N", "New file", newFile],
  ["Alt+W", "Close the file", onDocument(close)],
  ["Alt+PageUp", "Previous file", turn(-1)],
  ["Alt+PageDown", "Next file", turn(1)],
  ["Alt+1", "Edit", mode(0)],
  ["Alt+2", "Simulate", mode(1)],
  ["Alt+3", "Verify", mode(2)],
  ["Alt+4", "Sanity", mode(3)],
  ["Alt+P", "Problems", () => (showsProblems.value = !showsProblems.value)],
  ["F1", "These shortcuts", showShortcuts],
];

export function showShortcuts() {
  void show((done) => (
    <Dialog title="Shortcuts" onClose={done}>
      <ul>
        {SHORTCUTS.map(([keys, purpose]) => (
          <li class="item">
            <span class="fill">{purpose}</span>
            <kbd>{keys}</kbd>
          </li>
        ))}
      </ul>
    </Dialog>
  ));
}

export function onShortcut(event: KeyboardEvent) {
  // With Alt, some systems give another letter for the key.
  const key = event.altKey ? event.code.replace(/^(Key|Digit)/, "") : event.key;
  const pressed = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift", key]
    .filter(Boolean)
    .join("+");
  const [, purpose, action] = SHORTCUTS.find(([keys]) => keys.toLowerCase() === pressed.toLowerCase()) ?? [];
  const hasOwnHistory = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
  if (
    !action ||
    isTakenOver.value ||
    event.defaultPrevented ||
    (hasOwnHistory && (purpose === "Undo" || purpose === "Redo"))
  )
    return;
  event.preventDefault();
  action();
}
