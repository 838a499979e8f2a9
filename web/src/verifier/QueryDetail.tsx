// The selected query: its text to edit, and all that is known about it.
import { useEffect, useRef } from "preact/hooks";
import { complain } from "../ui/overlays";
import type { Document } from "../workspace/document";
import { ProblemList } from "../workspace/ProblemList";
import { allProblems } from "../workspace/problems";
import type { QueryState } from "./QueryRow";
import { Report } from "./Report";
import type { Typing } from "./typing";

interface Props {
  document: Document;
  file: string | null;
  /** Missing for a query that is still to be added. */
  state?: QueryState;
  typing: Typing;
  /** Gives its row. */
  onCommit: (formula: string, comment: string) => Promise<number>;
  onCheck: (row?: number) => void;
}

const EXAMPLES: Partial<Record<Document["language"], string>> = {
  automata: "A[] not deadlock",
  timed: "A[] not deadlock",
  smv: "AG (request -> AF grant)",
};

export function QueryDetail({ document, file, state, typing, onCommit, onCheck }: Props) {
  const query = state?.query;
  const typed = typing.of(query);
  const [formula, comment] = [typed.formula ?? query?.formula ?? "", typed.comment ?? query?.comment ?? ""];
  const [input, committing] = [useRef<HTMLTextAreaElement>(null), useRef<Promise<number | undefined>>(null)];
  const isNew = !query;
  useEffect(() => void (isNew && input.current?.focus()), [isNew, input]);

  /** Gives the row if something was written. What is refused stays in the fields. */
  const commit = () => {
    if (committing.current) return committing.current;
    if (!formula.trim() || (formula === query?.formula && comment === query.comment)) return Promise.resolve(undefined);
    committing.current = onCommit(formula, comment).finally(() => (committing.current = null));
    document.expect(committing.current);
    return committing.current;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "s" && (event.ctrlKey || event.metaKey)) commit().catch(complain);
    if (event.key !== "Enter" || event.shiftKey || event.currentTarget !== input.current) return;
    event.preventDefault();
    commit().then(onCheck, complain);
  };
  const field = {
    readOnly: query?.position === null,
    spellcheck: false,
    onKeyDown,
    onBlur: () => commit().catch(complain),
  };
  const [first, last] = query?.lines ?? [0, -1];
  const problems = allProblems().filter((one) => one.file === file && one.line! >= first && one.line! <= last);
  return (
    <section class="detail scroll fill" aria-label="Query">
      <label class="field">
        <span>{query ? "Formula" : "New formula"}</span>
        <textarea
          {...field}
          ref={input}
          class="mono"
          aria-label="Formula"
          placeholder={`${EXAMPLES[document.language] ?? "must always not (a.Green and b.Green)"}, and Enter to check`}
          value={formula}
          onInput={({ currentTarget: { value } }) => typing.set(query, { ...typed, formula: value })}
        />
      </label>
      <label class="field" hidden={query?.position === null}>
        <span>Comment</span>
        <textarea
          {...field}
          aria-label="Comment"
          value={comment}
          onInput={({ currentTarget: { value } }) => typing.set(query, { ...typed, comment: value })}
        />
      </label>
      {query && typed.formula !== undefined && typed.formula !== query.formula && (
        <p class="dim">Enter puts this in the place of the old formula, and checks it.</p>
      )}
      {problems.length > 0 && <ProblemList problems={problems} />}
      {state && <Report {...state} />}
    </section>
  );
}
