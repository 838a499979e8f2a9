// The table of a project's requirements, the selected one, and the variables.
import "../verifier/verifier.css";
import "./requirements.css";
import { CircleCheck, CircleX, Code, Copy, ListPlus, Quote, Trash2, Waves } from "lucide-preact";
import { useState } from "preact/hooks";
import { Bench } from "../lab/bench";
import { TextEditor } from "../text/TextEditor";
import { Button } from "../ui/Button";
import { complain } from "../ui/overlays";
import { Split } from "../ui/Split";
import type { Document } from "../workspace/document";
import { type Fields, Project, type Requirement } from "./project";
import { RequirementEditor } from "./RequirementEditor";
import { Sentence } from "./Sentence";
import { Variables } from "./Variables";

/** Positions with their depths, each after its parent. */
function hierarchy(all: Requirement[]): [position: number, depth: number][] {
  const [ids, seen, rows] = [new Set(all.map(({ id }) => id)), new Set<number>(), [] as [number, number][]];
  const children = Map.groupBy(all.keys(), (position) => all[position]!.parent);
  const visit = (position: number, depth: number) => {
    if (seen.has(position)) return;
    seen.add(position);
    rows.push([position, depth]);
    if (all[position]!.id) children.get(all[position]!.id)?.forEach((child) => visit(child, depth + 1));
  };
  all.forEach(({ parent }, position) => (!parent || !ids.has(parent)) && visit(position, 0));
  // Those that are their own ancestors.
  all.forEach((_, position) => visit(position, 0));
  return rows;
}

function Status({ requirement: { kind, error } }: { requirement: Requirement }) {
  if (error) return <CircleX size={15} class="error" role="img" aria-label="faulty" />;
  if (kind === "free-form") return <Quote size={15} class="dim" role="img" aria-label="free-form" />;
  return <CircleCheck size={15} class="holds" role="img" aria-label="formalised" />;
}

export function Requirements({ document }: { document: Document }) {
  const project = Project.of(document);
  const [[selected, visit], select] = useState([0, 0]);
  const [[search, setSearch], [showsText, setShowsText]] = [useState(""), useState(false)];
  const [all, failure] = [project.requirements, project.failure.value];
  const [position, isCurrent] = [selected, project.overview.value?.text === document.text.value];
  const requirement = all[position];
  const show = (other: number) => select([other, visit + 1]);
  const add = async (after: number | null, fields: Omit<Fields, "id">) => {
    let number = all.length + 1;
    // A name that something still refers to would give the new requirement links that are not its own.
    const linked = (await Bench.of(document).load()).flatMap(({ requirements }) => requirements);
    const taken = new Set([...linked, ...all.flatMap(({ id, parent }) => [id, parent])]);
    while (taken.has(`R${number}`)) number++;
    await project.change({ add: { after, fields: { ...fields, id: `R${number}` } } });
    show(after === null ? all.length : after + 1);
  };
  const remove = async () => {
    await project.change({ remove: { position } });
    show(Math.max(0, position - 1));
  };
  const matches = ({ id, text, rationale }: Requirement) =>
    `${id} ${text} ${rationale}`.toLowerCase().includes(search.toLowerCase());
  const isUsable = requirement && isCurrent && !showsText;
  return (
    <>
      <div class="toolbar">
        <Button
          label="Add a requirement"
          icon={ListPlus}
          kind="primary"
          disabled={!isCurrent}
          onClick={() => add(null, { parent: "", rationale: "", text: "" }).catch(complain)}
        />
        <Button
          label="Copy"
          icon={Copy}
          kind="quiet"
          disabled={!isUsable}
          onClick={() => add(position, requirement!).catch(complain)}
        />
        <Button
          label="Delete"
          icon={Trash2}
          kind="quiet"
          disabled={!isUsable}
          onClick={() => remove().catch(complain)}
        />
        <Button
          label="Open in the lab"
          icon={Waves}
          kind="quiet"
          disabled={!isUsable}
          onClick={() => Bench.of(document).open([requirement!.id])}
        />
        <span class="fill" />
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <Button
          label="Show the text"
          icon={Code}
          isCompact
          pressed={showsText}
          onClick={() => setShowsText(!showsText)}
        />
      </div>
      {failure && (
        <p class="banner" role="alert">
          {failure} {!showsText && <Button label="Mend it in the text" onClick={() => setShowsText(true)} />}
        </p>
      )}
      {showsText ? (
        <TextEditor document={document} />
      ) : (
        <Split size="48%">
          <Split stacked size="62%">
            <ul class="answers scroll fill" aria-label="Requirements">
              {hierarchy(all)
                .filter(([at]) => matches(all[at]!))
                .map(([at, depth]) => (
                  <li>
                    <button
                      class="item requirement"
                      aria-current={at === position}
                      style={{ paddingLeft: `${8 + 18 * depth}px` }}
                      onClick={() => show(at)}
                    >
                      <Status requirement={all[at]!} />
                      <b>{all[at]!.id}</b>
                      <Sentence requirement={all[at]!} />
                    </button>
                  </li>
                ))}
            </ul>
            <Variables project={project} />
          </Split>
          {requirement ? <RequirementEditor key={visit} project={project} position={position} /> : null}
        </Split>
      )}
    </>
  );
}
