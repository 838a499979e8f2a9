// Completion, hovering and going to a definition.
import {
  type CompletionContext,
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type Command, EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { call } from "../server";
import { complain } from "../ui/overlays";
import type { Range } from "../workspace/places";
import { open } from "../workspace/workspace";
import type { Editor } from "./editor";
import type { Completions, Declaration, Subject } from "./service";

interface Host {
  /** What to ask about an offset in the editor's text. */
  subject(offset: number): Subject;
  /** Where a range of a file lies in the editor's text, if it does. */
  own(path: string, range: Range): Range | undefined;
}

function describe({ kind, signature, comment }: Declaration): HTMLElement {
  const part = (tag: string, textContent: string) => Object.assign(document.createElement(tag), { textContent });
  const dom = Object.assign(part("div", ""), { className: "text-hover", role: "tooltip" });
  dom.append(part("small", kind), part("code", signature), ...(comment ? [part("p", comment)] : []));
  return dom;
}

/** Nothing is chosen until the user does so, since Enter must go on breaking lines. Tab takes the first. */
const accept: Command = (view) =>
  acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));

export function assistance(editor: Editor, host: Host): Extension {
  /** Gives nothing if the text has changed meanwhile. */
  async function ask<Result>(method: string, position: number): Promise<Result | null> {
    const [{ lines }, offset] = [editor, editor.lines.toText(position)];
    const result = await call<Result | null>(method, { subject: host.subject(offset), offset });
    return editor.lines === lines ? result : null;
  }

  async function complete(context: CompletionContext) {
    if (!context.explicit && !context.matchBefore(/(\b[A-Za-z_]\w*\.?|[)\]]\.|::)$/)) return null;
    context.addEventListener("abort", () => undefined, { onDocChange: true });
    const found = await ask<Completions>("language.complete", context.pos).catch(() => null);
    if (!found) return null;
    const options = found.items.map(({ label, kind, signature }) => ({
      label,
      detail: kind,
      boost: signature ? 1 : 0,
    }));
    return { from: editor.lines.toEditor(found.from), options };
  }

  async function hover(_: EditorView, position: number) {
    const found = await ask<Declaration>("language.declaration", position).catch(() => null);
    if (!found) return null;
    const [pos, end] = [editor.lines.toEditor(found.from), editor.lines.toEditor(found.to)];
    return { pos, end, above: true, create: () => ({ dom: describe(found) }) };
  }

  async function jump(position: number) {
    const found = await ask<Declaration>("language.declaration", position);
    if (!found) return;
    const { path, ...range } = found.place;
    const own = path === null ? range : host.own(path, range);
    if (own) editor.reveal(own);
    else if (path !== null) await open(path, range);
  }

  function startJump(position: number | null): boolean {
    if (position !== null) jump(position).catch(complain);
    return true;
  }

  return [
    autocompletion({ override: [complete], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    hoverTooltip(hover, { hideOnChange: true }),
    keymap.of([
      { key: "Tab", run: accept },
      { key: "F12", run: (view) => startJump(view.state.selection.main.head) },
    ]),
    EditorView.domEventHandlers({
      mousedown: (event, view) =>
        event.button === 0 && (event.ctrlKey || event.metaKey) && startJump(view.posAtCoords(event)),
    }),
  ];
}
