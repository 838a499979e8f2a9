// Colours the part of a text that is in view. Until the server has answered, the old colours move with their text.
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import { call, isConnected } from "../server";
import type { Editor } from "./editor";
import type { Colour, Subject } from "./service";

const PAUSE_MILLISECONDS = 30;
/** So many characters on each side of the view are coloured ahead of scrolling. */
const MARGIN = 20_000;

const recolour = StateEffect.define<DecorationSet>();
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(recolour))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function colours(editor: Editor, subject: () => Subject): Extension {
  const plugin = ViewPlugin.define((view) => {
    let [timer, isAsking, isStale, isGone] = [0, false, false, false];
    async function ask() {
      const { lines } = editor;
      const [from, to] = [Math.max(0, view.viewport.from - MARGIN), view.viewport.to + MARGIN];
      const stretch = { subject: subject(), from: lines.toText(from), to: lines.toText(to) };
      [isAsking, isStale] = [true, false];
      const found = await call<Colour[]>("language.highlight", stretch).catch(() => undefined);
      isAsking = false;
      if (isStale) schedule();
      if (!found || isGone || editor.lines !== lines) return;
      const ranges = found.flatMap((colour) => {
        const [from, to] = [lines.toEditor(colour.from), lines.toEditor(colour.to)];
        return from < to ? Decoration.mark({ class: `token-${colour.class}` }).range(from, to) : [];
      });
      view.dispatch({ effects: recolour.of(Decoration.set(ranges)) });
    }
    /** One question at a time, so that those about a large file do not pile up. */
    function schedule() {
      isStale = true;
      clearTimeout(timer);
      if (!isAsking && !isGone) timer = window.setTimeout(ask, PAUSE_MILLISECONDS);
    }
    const stop = isConnected.subscribe(schedule);
    return {
      update: ({ docChanged, viewportChanged }) => void ((docChanged || viewportChanged) && schedule()),
      destroy() {
        isGone = true;
        clearTimeout(timer);
        stop();
      },
    };
  });
  return [marks, plugin];
}
