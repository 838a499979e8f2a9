// What can be made of a statechart: code, tests, and the text of a Yakindu chart.
import type { ComponentChildren } from "preact";
import type { LibraryEvent } from "../library";
import { call, run } from "../server";
import { choose, show } from "../ui/overlays";
import type { Document } from "../workspace/document";
import { nameOf } from "../workspace/languages";
import { open } from "../workspace/workspace";
import { Generation } from "./Generation";

const LANGUAGES = { java: "Java", rust: "Rust", c: "C" };
const CRITERIA = {
  state: "States",
  transition: "Transitions",
  "transition-pair": "Pairs of transitions",
  "out-event": "Outputs",
  interaction: "Interactions",
  "all-use": "Data flow",
  "interaction-all-use": "Data flow between instances",
};

type Task = (common: object, form: FormData) => Record<string, unknown>;

function ask(document: Document, title: string, task: Task, fields?: ComponentChildren) {
  const request = (form: FormData) => {
    const common = { language: form.get("language"), out: String(form.get("out")).trim() || null };
    return { model: document.path, task: task(common, form), settings: document.settings.peek() };
  };
  return show<void>((close) => (
    <Generation title={title} request={request} onClose={close}>
      {fields}
      <div class="row">
        <label class="field">
          <span>Language</span>
          <select name="language">
            {Object.entries(LANGUAGES).map(([value, name]) => (
              <option value={value}>{name}</option>
            ))}
          </select>
        </label>
        <label class="field fill">
          <span>Folder</span>
          <input type="text" name="out" placeholder="the usual one" autocomplete="off" spellcheck={false} />
        </label>
      </div>
    </Generation>
  ));
}

export function generateCode(document: Document) {
  return ask(document, "Generate code", (common) => ({ generate_code: common }));
}

export function generateTests(document: Document) {
  const task: Task = (common, form) => {
    if (!form.has("criterion")) throw new Error("Choose what the tests are to cover.");
    return { generate_tests: { ...common, traces: [], criteria: form.getAll("criterion") } };
  };
  const criteria = (
    <fieldset class="chart-criteria">
      <legend class="dim">Cover</legend>
      {Object.entries(CRITERIA).map(([value, name]) => (
        <label class="row">
          <input type="checkbox" name="criterion" value={value} defaultChecked={value === "transition"} />
          {name}
        </label>
      ))}
    </fieldset>
  );
  return ask(document, "Generate tests", task, criteria);
}

/** Offers to make the unit test of a saved `.get` trace. It ends when its dialog is closed. */
export function generateTest(document: Document, tracePath: string) {
  const task: Task = (common) => ({ generate_tests: { ...common, traces: [tracePath], criteria: [] } });
  return ask(document, "Generate test", task, <p class="dim">The test plays {tracePath} on the generated code.</p>);
}

/** Writes the translation of a Yakindu chart beside it, and opens that. */
export async function editAsText(document: Document) {
  const path = document.path.replace(/\.\w+$/, ".gcd");
  const { stored, draft } = await call<{ stored: unknown; draft: unknown }>("files.open", { path });
  if (stored || draft) {
    const text = "Converting again replaces it only if nobody has edited it.";
    const choice = await choose(`${nameOf(path)} exists`, text, ["Convert again", "Open it"]);
    if (choice === "Open it") await open(path);
    if (choice !== "Convert again") return;
  }
  const events: LibraryEvent[] = [];
  await run({ model: document.path, task: { export: { format: "gcd" } } }, (event) => events.push(event)).result;
  const written = events.find(({ files }) => files)?.files?.[0];
  const errors = events.flatMap(({ diagnostic }) => (diagnostic?.severity === "error" ? [diagnostic.message] : []));
  if (!written) throw new Error(errors.join("\n"));
  await open(written.path);
}
