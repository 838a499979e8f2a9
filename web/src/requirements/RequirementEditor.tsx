// One requirement: its fields to edit, and what it means.
import { useEffect, useRef, useState } from "preact/hooks";
import { Bench } from "../lab/bench";
import { complain } from "../ui/overlays";
import { useOwnWrites } from "../workspace/ownWrites";
import type { Fields, Project } from "./project";
import { Sentence } from "./Sentence";
import { TimelineDiagram } from "./TimelineDiagram";

/** For each field: what it says, and some ways to begin it. */
const HELP: Record<string, [purpose: string, ...phrases: string[]]> = {
  scope: [
    "The intervals of a run that count. Without one, the whole run does.",
    "in",
    "while",
    "when not in",
    "before",
    "after",
    "only in",
    "only before",
    "only after",
  ],
  condition: [
    "What triggers it: when this becomes true, or whenever it is.",
    "when",
    "upon",
    "if",
    "unless",
    "whenever",
  ],
  component: ["Who must respond.", "the", "shall"],
  timing: [
    "When the response must hold. Without one, eventually.",
    "immediately",
    "at the next timepoint",
    "always",
    "never",
    "eventually",
    "within",
    "for",
    "after",
    "until",
    "before",
    "finally",
  ],
  response: ["What must hold, as an expression over the variables.", "satisfy"],
};
const UNITS = ["ticks", "milliseconds", "seconds", "minutes", "hours"];

export function RequirementEditor({ project, position }: { project: Project; position: number }) {
  const [requirement, { document }] = [project.requirements[position]!, project];
  /** What has been typed is ahead of the file, which also trims it. It counts until the file changes otherwise. */
  const [typed, setTyped] = useState<Fields>();
  const own = useOwnWrites();
  const [area, [field, setField], [caret, setCaret]] = [
    useRef<HTMLTextAreaElement>(null),
    useState("scope"),
    useState(0),
  ];
  const isOwn = own.cover(document.text.value);
  const fields: Fields = typed && isOwn ? typed : requirement;
  const isEmpty = requirement.text === "";
  useEffect(() => void (isEmpty && area.current?.focus()), [isEmpty, area]);

  const set = (change: Partial<Fields>) => {
    // The list is behind, so this position may be another's by now.
    if (!isOwn && project.overview.peek()?.text !== document.text.peek()) return;
    const { id, parent, rationale, text } = { ...fields, ...change };
    setTyped({ id, parent, rationale, text });
    const edit = { set: { position, fields: { id, parent, rationale, text } } };
    own.track(document, project.change(edit, `requirement ${position}`));
  };
  const begun = /\w+$/.exec(fields.text.slice(0, caret))?.[0] ?? "";
  const names = project.overview.value?.variables.flatMap(({ name, component }) => [name, component]) ?? [];
  const words = new Set([...names, ...Object.values(HELP).flatMap(([, ...phrases]) => phrases), ...UNITS]);
  const offers =
    begun.length < 2 ? [] : [...words].filter((word) => word.startsWith(begun) && word !== begun).slice(0, 6);
  const insert = (word: string, replaced: number) => {
    const element = area.current!;
    element.focus();
    element.setRangeText(`${word} `, element.selectionStart - replaced, element.selectionEnd, "end");
    element.dispatchEvent(new Event("input"));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Tab" || event.shiftKey || !offers[0]) return;
    event.preventDefault();
    insert(offers[0], begun.length);
  };
  /** Its children and its traces follow. */
  const rename = async (id: string) => {
    const [old, all] = [requirement.id, project.requirements];
    if (all.some((other, at) => at !== position && other.id === id))
      throw new Error(`Another requirement is called ${id}.`);
    set({ id });
    if (!old || all.some((other, at) => at !== position && other.id === old)) return;
    for (const [at, child] of all.entries()) {
      if (child.parent === old && at !== position)
        await project.change({ set: { position: at, fields: { ...child, parent: id } } }, `requirement ${position}`);
    }
    await Bench.of(document).relink(old, id);
  };
  const [purpose, ...phrases] = HELP[field]!;
  const formulas = {
    "Future, on a finite run": requirement.future,
    "Future, on an infinite run": requirement.future_infinite,
    Past: requirement.past,
  };
  return (
    <section class="detail scroll fill" aria-label="Requirement">
      <div class="row">
        <label class="field fill">
          <span>Id</span>
          <input
            key={requirement.id}
            defaultValue={requirement.id}
            onChange={(event) => rename(event.currentTarget.value.trim()).catch(complain)}
          />
        </label>
        <label class="field fill">
          <span>Parent</span>
          <input value={fields.parent} onInput={(event) => set({ parent: event.currentTarget.value })} />
        </label>
      </div>
      <div class="typed-sentence">
        <Sentence
          requirement={{
            text: `${fields.text}\n`,
            fields: fields.text.startsWith(requirement.text) ? requirement.fields : [],
          }}
        />
        <textarea
          ref={area}
          aria-label="Sentence"
          placeholder="when request the controller shall within 2 ticks satisfy grant"
          spellcheck={false}
          value={fields.text}
          onKeyDown={onKeyDown}
          onKeyUp={(event) => setCaret(event.currentTarget.selectionStart)}
          onClick={(event) => setCaret(event.currentTarget.selectionStart)}
          onInput={({ currentTarget: { value, selectionStart } }) => (setCaret(selectionStart), set({ text: value }))}
        />
      </div>
      <div class="row chips" role="group" aria-label="Help">
        {Object.keys(HELP).map((name) => (
          <button class={`chip as-${name}`} aria-pressed={name === field} onClick={() => setField(name)}>
            {name}
          </button>
        ))}
        <span class="dim">{purpose}</span>
      </div>
      <div class="row chips" role="group" aria-label="Words">
        {(offers.length > 0 ? offers : phrases).map((word, at) => (
          <button class="chip mono" onClick={() => insert(word, offers.length > 0 ? begun.length : 0)}>
            {word}
            {offers.length > 0 && at === 0 && <span class="dim"> Tab</span>}
          </button>
        ))}
      </div>
      <label class="field">
        <span>Rationale</span>
        <textarea value={fields.rationale} onInput={(event) => set({ rationale: event.currentTarget.value })} />
      </label>
      {requirement.error && !isEmpty && <p class="error">{requirement.error}</p>}
      {requirement.meaning && <p class="meaning">{requirement.meaning}</p>}
      {requirement.timeline && <TimelineDiagram timeline={requirement.timeline} />}
      {Object.entries(formulas).map(
        ([title, formula]) =>
          formula && (
            <details>
              <summary class="dim">{title}</summary>
              <code class="meaning">{formula}</code>
            </details>
          ),
      )}
    </section>
  );
}
