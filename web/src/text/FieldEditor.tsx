import { insertNewlineAndIndent } from "@codemirror/commands";
import { Prec } from "@codemirror/state";
import { EditorView, keymap, placeholder as showPlaceholder } from "@codemirror/view";
import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { complain } from "../ui/overlays";
import type { Document } from "../workspace/document";
import type { Range } from "../workspace/places";
import { assistance } from "./assistance";
import { colours } from "./colours";
import { Editor, PANE } from "./editor";
import { type Field, fromFile, toFile } from "./field";

interface Props {
  document: Document;
  /** As it is in the document's present text. While changes are under way it lags behind what has been typed. */
  field: Field;
  /** For screen readers and tests. */
  label: string;
  placeholder?: string;
  /** It is as high as its text, and has no line numbers. Otherwise it fills its pane. */
  isInline?: boolean;
  autoFocus?: boolean;
  /** A place in the file to select, if it lies in the field. Each new object selects anew. */
  revealed?: Range | null;
  /** For each change that the user makes. It ends once the document has the change. */
  onChange: (text: string) => Promise<void>;
  /** For an inline editor: Enter, Escape or a click elsewhere. Shift+Enter breaks the line. */
  onDone?: () => void;
}

/** The part of a range of the file that starts in the field. */
function within(field: Field, { from, to }: Range): Range | undefined {
  const isInside = field.anchors.length > 0 && from >= toFile(field, 0) && from <= toFile(field, field.text.length);
  return isInside ? { from: fromFile(field, from), to: fromFile(field, to) } : undefined;
}

/** Tells the late echoes of typing from changes that were made elsewhere. */
class Typing {
  private underWay = 0;
  /** What the editor has held since the field last agreed with it. */
  private passed = new Set<string>();
  /** The document's text after the last change. */
  private written = "";

  constructor(private readonly document: Document) {}

  async send(before: string, change: Promise<void>) {
    this.passed.add(before);
    this.underWay++;
    await change.catch(complain);
    this.underWay--;
    this.written = this.document.text.peek();
  }

  isEcho(field: string, typed: string): boolean {
    if (this.underWay > 0) return true;
    if (field === typed || this.written !== this.document.text.peek()) this.passed.clear();
    return this.passed.has(field);
  }
}

export function FieldEditor(props: Props) {
  const { document, field, label, placeholder, isInline, autoFocus, revealed } = props;
  const [parent, latest] = [useRef<HTMLDivElement>(null), useRef(props)];
  const live = useRef<{ editor: Editor; follow: () => void }>(undefined);
  latest.current = props;

  useLayoutEffect(() => {
    const typing = new Typing(document);
    let [held, isGone] = [field.text, false];
    const finish = () => {
      if (!isGone) latest.current.onDone?.();
      return latest.current.onDone !== undefined;
    };
    const inline = [
      EditorView.lineWrapping,
      keymap.of([{ key: "Enter", run: finish, shift: insertNewlineAndIndent, stopPropagation: true }]),
      EditorView.domEventObservers({ blur: () => queueMicrotask(finish) }),
    ];
    const editor = new Editor({
      parent: parent.current!,
      document,
      text: field.text,
      label,
      extensions: (editor) => {
        // The editor's own text is asked about, since the file may not have it yet.
        const subject = (offset: number) => {
          const { field } = latest.current;
          const place = field.anchors.length > 0 ? toFile(field, Math.min(offset, field.text.length)) : undefined;
          return { path: document.path, snippet: editor.text, place };
        };
        const own = (path: string, range: Range) =>
          path === document.path ? within(latest.current.field, range) : undefined;
        return [
          // It ends the editing also while completions are offered.
          isInline ? Prec.highest(keymap.of([{ key: "Escape", run: finish, stopPropagation: true }])) : [],
          colours(editor, () => subject(Infinity)),
          assistance(editor, { subject, own }),
          isInline ? inline : PANE,
          placeholder ? showPlaceholder(placeholder) : [],
        ];
      },
      onChange(text) {
        void typing.send(held, latest.current.onChange(text)).then(follow);
        held = text;
      },
    });
    function follow() {
      const { field } = latest.current;
      if (isGone) return;
      if (!typing.isEcho(field.text, editor.text)) editor.replace((held = field.text));
      if (field.text === editor.text) editor.underline(document, (range) => within(field, range));
    }
    live.current = { editor, follow };
    const stop = effect(() => {
      void [document.text.value, document.problems.value, document.findings.value];
      queueMicrotask(follow);
    });
    if (autoFocus) {
      editor.view.dispatch({ selection: { anchor: editor.view.state.doc.length } });
      editor.view.focus();
    }
    return () => {
      isGone = true;
      stop();
      editor.view.destroy();
    };
  }, [document, label, isInline]);

  useLayoutEffect(() => live.current?.follow(), [field]);
  useLayoutEffect(() => {
    const range = revealed && within(field, revealed);
    if (range) live.current?.editor.reveal(range);
  }, [revealed]);

  return <div ref={parent} class={isInline ? "text-editor inline" : "text-editor pane fill"} />;
}
