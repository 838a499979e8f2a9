// The properties of what is selected, or else those of the template.
import { Trash2 } from "lucide-preact";
import { Button } from "../ui/Button";
import {
  type Node,
  type Part,
  describe,
  isTestCode,
  keyOf,
  kindsOf,
  labelOf,
  ownerOf,
  templateName,
  titleOf,
} from "./drawing";
import { LabelEditor } from "./LabelEditor";
import { PartEditor } from "./PartEditor";
import type { Sheet } from "./sheet";

const COLORS = {
  Red: "#ff0000",
  Orange: "#ffa500",
  Yellow: "#ffff00",
  Green: "#00ff00",
  Cyan: "#00ffff",
  Blue: "#0000ff",
  Magenta: "#ff00ff",
};

function Colors({ sheet, present }: { sheet: Sheet; present?: string | null }) {
  return (
    <div class="row swatches" role="group" aria-label="Colour">
      {Object.entries({ "No colour": null, ...COLORS }).map(([name, color]) => (
        <button
          aria-label={name}
          title={name}
          aria-pressed={color === present}
          style={{ "--paint": color ?? "transparent" }}
          onClick={() => sheet.paint(color)}
        />
      ))}
    </div>
  );
}

function Flags({ sheet, node }: { sheet: Sheet; node: Node }) {
  return (
    <div class="row flags">
      <Button
        label="Initial"
        shortcut="I"
        pressed={sheet.scene.initial === node.id}
        onClick={() => sheet.makeInitial(node.id)}
      />
      <Button label="Urgent" shortcut="U" pressed={node.is_urgent} onClick={() => sheet.toggle("is_urgent", [node])} />
      <Button
        label="Committed"
        shortcut="C"
        pressed={node.is_committed}
        onClick={() => sheet.toggle("is_committed", [node])}
      />
    </div>
  );
}

function Heading({ title, onDelete }: { title: string; onDelete?: () => void }) {
  return (
    <header class="row">
      <b class="cut fill" title={title}>
        {title}
      </b>
      {onDelete && <Button label="Delete" icon={Trash2} isCompact shortcut="Delete" onClick={onDelete} />}
    </header>
  );
}

function Properties({ sheet, part }: { sheet: Sheet; part: Part }) {
  const owner = ownerOf(sheet.scene, part)!;
  const kinds = kindsOf(sheet.scene, owner);
  const [tests, others] = [kinds.filter(isTestCode), kinds.filter((kind) => !isTestCode(kind))];
  const field = (kind: string) => (
    <div key={kind} class="field">
      <span>{titleOf(kind)}</span>
      <LabelEditor sheet={sheet} part={part} kind={kind} />
    </div>
  );
  return (
    <section>
      <Heading title={describe(sheet.scene, owner)} onDelete={() => sheet.remove([part])} />
      {"id" in owner && !owner.is_branchpoint && <Flags sheet={sheet} node={owner} />}
      {others.map(field)}
      <Colors sheet={sheet} present={owner.color} />
      {tests.length > 0 && (
        <details open={tests.some((kind) => labelOf(owner, kind)) || undefined}>
          <summary class="dim">Test code</summary>
          {tests.map(field)}
        </details>
      )}
    </section>
  );
}

export function Inspector({ sheet }: { sheet: Sheet }) {
  const { subject, selection, desk, index, scene } = sheet;
  if (subject) return <Properties key={keyOf(subject)} sheet={sheet} part={subject} />;
  if (selection.length > 0)
    return (
      <section key="several">
        <Heading title={`${selection.length} selected`} onDelete={() => sheet.remove()} />
        <Colors sheet={sheet} />
      </section>
    );
  const count = (number: number, thing: string) => `${number} ${thing}${number === 1 ? "" : "s"}`;
  const locations = scene.nodes.filter((node) => !node.is_branchpoint).length;
  return (
    <section key="template">
      <Heading title={templateName(scene)} />
      <p class="dim">
        {count(locations, "location")}, {count(scene.edges.length, "edge")}
      </p>
      <div class="field">
        <span>Parameters</span>
        <PartEditor desk={desk} template={index} kind="parameter" field={scene.parameter} />
      </div>
    </section>
  );
}
