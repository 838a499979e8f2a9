// Builds a query from a pattern, and from the states and variables that the library names.
import { X } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../server";
import { Button } from "../ui/Button";
import { Dialog, show } from "../ui/overlays";
import type { Document } from "../workspace/document";

interface Words {
  and: string;
  or: string;
  not: string;
}

interface Vocabulary {
  dialect: Words & {
    patterns: { name: string; sentence: string; example: string; formula: string }[];
    relations: string[];
  };
  conditions: { name: string; conditions: string[] }[];
  variables: string[];
}

/** A condition, or a variable with what it is compared to. */
interface Atom {
  name: string;
  relation?: string;
  value?: string;
}

const JOINTS = ["all of", "any of", "not all of", "none of"] as const;
const ENGLISH: Words = { and: "and", or: "or", not: "not " };
/** A list that is longer takes too long to open. */
const MOST_OPTIONS = 3000;

interface Condition {
  joint: (typeof JOINTS)[number];
  atoms: Atom[];
}

function written({ joint, atoms }: Condition, { and, or, not }: Words): string {
  const parts = atoms.map(({ name, relation, value }) =>
    relation ? `${name} ${relation} ${value?.trim() || "…"}` : name,
  );
  const joined = parts.join(` ${joint.endsWith("all of") ? and : or} `) || "…";
  return joint.startsWith("no") ? `${not}(${joined})` : joined;
}

interface EditorProps {
  name: string;
  vocabulary: Vocabulary;
  condition: Condition;
  onChange: (condition: Condition) => void;
}

function Picker({
  label,
  groups,
  onPick,
}: {
  label: string;
  groups: Vocabulary["conditions"];
  onPick: (name: string) => void;
}) {
  let room = MOST_OPTIONS;
  const pick = (select: HTMLSelectElement) => {
    onPick(select.value);
    select.value = "";
  };
  return (
    <select aria-label={label} class="fill" onChange={(event) => pick(event.currentTarget)}>
      <option value="">{label}…</option>
      {groups
        .filter(({ conditions }) => (room -= conditions.length) + conditions.length > 0)
        .map(({ name, conditions }) => (
          <optgroup label={name}>
            {conditions.slice(0, MOST_OPTIONS).map((condition) => (
              <option>{condition}</option>
            ))}
          </optgroup>
        ))}
    </select>
  );
}

function ConditionEditor({ name, vocabulary: { dialect, conditions, variables }, condition, onChange }: EditorProps) {
  const { joint, atoms } = condition;
  const set = (changed: Atom[]) => onChange({ joint, atoms: changed });
  return (
    <fieldset class="condition field" aria-label={`Condition ${name}`}>
      <div class="row">
        <b>{name}</b> is
        <select
          aria-label="Joined by"
          value={joint}
          onChange={(event) => onChange({ atoms, joint: event.currentTarget.value as Condition["joint"] })}
        >
          {JOINTS.map((one) => (
            <option>{one}</option>
          ))}
        </select>
      </div>
      {atoms.map((atom, at) => (
        <div class="row atom">
          <code class="fill cut">{atom.name}</code>
          {atom.relation && (
            <>
              <select
                aria-label="Relation"
                value={atom.relation}
                onChange={(event) => set(atoms.with(at, { ...atom, relation: event.currentTarget.value }))}
              >
                {dialect.relations.map((one) => (
                  <option>{one}</option>
                ))}
              </select>
              <input
                class="mono"
                aria-label="Value"
                size={10}
                required
                value={atom.value}
                onInput={(event) => set(atoms.with(at, { ...atom, value: event.currentTarget.value }))}
              />
            </>
          )}
          <Button label={`Remove ${atom.name}`} icon={X} isCompact onClick={() => set(atoms.toSpliced(at, 1))} />
        </div>
      ))}
      <div class="row">
        <Picker label="Add a state" groups={conditions} onPick={(picked) => set([...atoms, { name: picked }])} />
        {variables.length > 0 && (
          <Picker
            label="Add a variable"
            groups={[{ name: "Variables", conditions: variables }]}
            onPick={(picked) => set([...atoms, { name: picked, relation: dialect.relations[0], value: "" }])}
          />
        )}
      </div>
    </fieldset>
  );
}

interface Built {
  formula: string;
  sentence: string;
}

function Builder({ vocabulary, close }: { vocabulary: Vocabulary; close: (built?: Built) => void }) {
  const { dialect } = vocabulary;
  const [pattern, setPattern] = useState(dialect.patterns[0]!);
  const blank: Condition = { joint: "all of", atoms: [] };
  const [conditions, setConditions] = useState({ P: blank, Q: blank });
  const names = (["P", "Q"] as const).filter((name) => pattern.formula.includes(`{${name}}`));
  const filled = (text: string, words: Words) =>
    text.replace(/\{([PQ])\}/g, (_, name: "P" | "Q") => written(conditions[name], words));
  const built = { formula: filled(pattern.formula, dialect), sentence: filled(pattern.sentence, ENGLISH) };
  const isReady = names.every((name) => conditions[name].atoms.length > 0);
  return (
    <Dialog
      title="Build a query"
      action="Add and check"
      isReady={isReady}
      onClose={close}
      onSubmit={() => close(built)}
    >
      <div class="builder">
        <div class="field" role="radiogroup" aria-label="Pattern">
          {dialect.patterns.map((one) => (
            <label class="pattern">
              <input
                type="radio"
                name="pattern"
                aria-label={one.name}
                checked={one === pattern}
                onChange={() => setPattern(one)}
              />
              <b>{one.name}</b>
              <span>{one.sentence.replace(/[{}]/g, "")}</span>
              <i class="dim">{one.example}</i>
            </label>
          ))}
        </div>
        <div class="field scroll">
          {names.map((name) => (
            <ConditionEditor
              name={name}
              vocabulary={vocabulary}
              condition={conditions[name]}
              onChange={(changed) => setConditions({ ...conditions, [name]: changed })}
            />
          ))}
        </div>
        <output class="field">
          <p>{built.sentence}</p>
          <code class="value">{built.formula}</code>
        </output>
      </div>
    </Dialog>
  );
}

export async function askPattern({ path, settings }: Document): Promise<Built | undefined> {
  const vocabulary = await call<Vocabulary>("queries.vocabulary", { path, settings: settings.peek() });
  return show((close) => <Builder vocabulary={vocabulary} close={close} />);
}
