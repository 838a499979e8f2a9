import { lintGutter, lintKeymap } from "@codemirror/lint";
import { EditorView, keymap } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Document } from "../workspace/document";
import { assistance } from "./assistance";
import { colours } from "./colours";
import { Editor, PANE } from "./editor";

interface Props {
  document: Document;
  /** With the offset in the document's text, whenever the cursor has moved. */
  onCursor?: (offset: number) => void;
}

export function TextEditor({ document, onCursor }: Props) {
  const [parent, latest] = [useRef<HTMLDivElement>(null), useRef(onCursor)];
  latest.current = onCursor;
  useLayoutEffect(() => {
    const subject = () => ({ path: document.path });
    const editor = new Editor({
      parent: parent.current!,
      document,
      text: document.text.peek(),
      label: "Text",
      onChange: (text) => document.edit(text, "typing"),
      extensions: (editor) => [
        colours(editor, subject),
        assistance(editor, { subject, own: (path, range) => (path === document.path ? range : undefined) }),
        lintGutter(),
        PANE,
        keymap.of(lintKeymap),
        EditorView.updateListener.of(({ selectionSet, docChanged, state }) => {
          if (selectionSet || docChanged)
            untracked(() => latest.current?.(editor.lines.toText(state.selection.main.head)));
        }),
      ],
    });
    const stops = [
      effect(() => editor.replace(document.text.value)),
      effect(() => editor.underline(document, (range) => range)),
      effect(() => {
        if (!document.revealed.value) return;
        editor.reveal(document.revealed.value);
        document.revealed.value = null;
      }),
    ];
    return () => {
      stops.forEach((stop) => stop());
      editor.view.destroy();
    };
  }, [document]);
  return <div ref={parent} class="text-editor pane fill" />;
}
