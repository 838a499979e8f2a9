// The editor of an UPPAAL `.xml` file.
import "./automata.css";
import { CodeXml, Waypoints } from "lucide-preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { TextEditor } from "../text/TextEditor";
import { Button } from "../ui/Button";
import { Split } from "../ui/Split";
import type { Document } from "../workspace/document";
import { rangeOf } from "../workspace/places";
import { Board } from "./Board";
import { Desk, type Page } from "./desk";
import { type Drawing, templateName } from "./drawing";
import { Outline } from "./Outline";
import { PartEditor, titleOfPart } from "./PartEditor";

function Xml({ desk }: { desk: Desk }) {
  const { error, text = "" } = desk.reading.value ?? {};
  return (
    <>
      <div class="toolbar">
        <Button
          label="Show the drawing"
          icon={Waypoints}
          kind="quiet"
          disabled={!!error}
          onClick={() => (desk.showsXml.value = false)}
        />
        {error && (
          <div class="row" role="alert">
            <button class="error cut" onClick={() => desk.document.show(rangeOf(error, text))}>
              Line {error.line}: {error.message}
            </button>
          </div>
        )}
      </div>
      <TextEditor document={desk.document} />
    </>
  );
}

function Content({ desk, drawing, page }: { desk: Desk; drawing: Drawing; page: Page }) {
  const [index = -1, kind = "declaration"] = [page.template, page.kind];
  const template = drawing.templates[index];
  if (template && !page.kind) return <Board key={index} desk={desk} index={index} template={template} />;
  if (template)
    return (
      <>
        <div class="toolbar parameters">
          <b>{templateName(template)}</b>
          <span class="dim">Parameters</span>
          <PartEditor desk={desk} template={index} kind="parameter" field={template.parameter} />
        </div>
        <PartEditor desk={desk} template={index} kind="declaration" field={template.declaration} />
      </>
    );
  const field = drawing[kind as "declaration" | "instantiation" | "system"];
  return (
    <>
      <div class="toolbar">
        <b>{titleOfPart(kind)}</b>
      </div>
      {field && <PartEditor desk={desk} kind={kind} field={field} />}
    </>
  );
}

export function AutomataEditor({ document }: { document: Document }) {
  const desk = useMemo(() => new Desk(document), [document]);
  useLayoutEffect(() => desk.follow(), [desk]);
  const [drawing, wanted] = [desk.reading.value?.drawing, desk.page.value];
  if (desk.showsXml.value) return <Xml desk={desk} />;
  if (!drawing) return null;
  const page = (wanted.template ?? -1) < drawing.templates.length ? wanted : { kind: "declaration" };
  return (
    <Split size={196}>
      <nav class="outline column fill panel" aria-label="Outline">
        <Outline desk={desk} drawing={drawing} shown={page} />
        <Button label="Show the XML" icon={CodeXml} kind="quiet" onClick={() => (desk.showsXml.value = true)} />
      </nav>
      <Content desk={desk} drawing={drawing} page={page} />
    </Split>
  );
}
