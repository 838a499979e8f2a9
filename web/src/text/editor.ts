// What the editor of a file and that of a field share.
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService, indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  drawSelection,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  tooltips,
} from "@codemirror/view";
import type { Document, Problem } from "../workspace/document";
import type { Range } from "../workspace/places";
import { Lines, difference } from "./lines";
import "./text.css";

const fromOutside = Annotation.define<true>();

/** Each line is indented like the one before it, and further inside a bracket. */
const indentation = indentService.of((context, position) => {
  const before = context.lineAt(position, -1);
  const previous = before.from < position || before.from === 0 ? before : context.lineAt(before.from - 1, -1);
  const isOwnLine = context.simulatedBreak === null && previous.from > 0 && previous === before;
  const { text } = isOwnLine ? context.lineAt(previous.from - 1, -1) : previous;
  const steps = Number(/[{([]\s*$/.test(text)) - Number(/^\s*[})\]]/.test(context.textAfterPos(position)));
  return Math.max(0, context.countColumn(text, text.search(/\S|$/)) + steps * context.unit);
});

function commentsOf(path: string) {
  if (/\.smv$/i.test(path)) return { line: "--" };
  return /\.(conf|fretish)$/i.test(path) ? { line: "#" } : { line: "//", block: { open: "/*", close: "*/" } };
}

/** For an editor that fills a pane. */
export const PANE: Extension = [
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSelectionMatches(),
  drawSelection(),
  EditorState.allowMultipleSelections.of(true),
  search({ top: true }),
  keymap.of([...searchKeymap, indentWithTab]),
];

interface Setup {
  parent: HTMLElement;
  document: Document;
  text: string;
  label: string;
  extensions: (editor: Editor) => Extension;
  /** For the user's own changes. */
  onChange: (text: string) => void;
}

/** Its offsets are those of the text that it was given, whatever its line ends. */
export class Editor {
  readonly view: EditorView;
  lines: Lines;

  constructor({ parent, document, text, label, extensions, onChange }: Setup) {
    this.lines = new Lines(text);
    const languageData = [{ commentTokens: commentsOf(document.path), indentOnInput: /^\s*\}$/ }];
    this.view = new EditorView({
      parent,
      doc: this.lines.plain,
      extensions: [
        extensions(this),
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorState.languageData.of(() => languageData),
        indentUnit.of(/^[ \t]+(?=\S)/m.exec(text)?.[0].match(/^\t|^ {2,4}/)?.[0] ?? "    "),
        [indentation, indentOnInput(), bracketMatching(), highlightSpecialChars()],
        tooltips({ parent: window.document.body }),
        keymap.of(defaultKeymap),
        EditorView.domEventHandlers({
          // From the browser's own menu.
          beforeinput({ inputType }) {
            if (inputType === "historyUndo") document.undo();
            if (inputType === "historyRedo") document.redo();
            return inputType.startsWith("history");
          },
        }),
      ],
      dispatchTransactions: (transactions, view) => {
        const own = transactions.filter((one) => one.docChanged && !one.annotation(fromOutside));
        own.forEach(({ changes }) => (this.lines = this.lines.changed(changes)));
        view.update(transactions);
        if (own.length > 0) onChange(this.text);
      },
    });
  }

  get text(): string {
    return this.lines.text;
  }

  /** The cursor stays with the text around it. */
  replace(text: string) {
    if (text === this.text) return;
    const old = this.lines.plain;
    this.lines = new Lines(text);
    this.view.dispatch({ changes: difference(old, this.lines.plain), annotations: fromOutside.of(true) });
  }

  reveal({ from, to }: Range) {
    const [anchor, head] = [this.lines.toEditor(from), this.lines.toEditor(to)];
    this.view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    // Its pane may only be about to show.
    requestAnimationFrame(() => this.view.focus());
  }

  /** Until the problems of the present text are known, the old marks move with their text. */
  underline(document: Document, place: (range: Range) => Range | undefined) {
    const [{ text, list }, findings] = [document.problems.value, document.findings.value];
    if (text !== document.text.peek()) return;
    const mark = ({ range, severity, message, hints = [] }: Problem) => {
      const found = range && place(range);
      if (!found) return [];
      const [from, to] = [this.lines.toEditor(found.from), this.lines.toEditor(found.to)];
      return [{ from, to, severity, message: [message, ...hints].join("\n") }];
    };
    const marks = new Map([...list, ...findings].flatMap(mark).map((one) => [`${one.from} ${one.message}`, one]));
    this.view.dispatch(setDiagnostics(this.view.state, [...marks.values()]));
  }
}
