// A `.gcd` file as text beside its diagrams, or a Yakindu chart as it was drawn.
import { useSignal } from "@preact/signals";
import { CodeXml, FileCode, FlaskConical, PanelLeft, TextCursorInput } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { TextEditor } from "../text/TextEditor";
import { Button } from "../ui/Button";
import { complain } from "../ui/overlays";
import { Split } from "../ui/Split";
import type { Document } from "../workspace/document";
import { DiagramPane } from "./DiagramPane";
import { editAsText, generateCode, generateTests } from "./generate";

export function ChartEditor({ document }: { document: Document }) {
  const [cursor, isDrawn] = [useSignal<number | undefined>(undefined), document.language === "yakindu"];
  const [hasText, setHasText] = useState(!isDrawn);
  const isRevealing = document.revealed.value !== null;
  useEffect(() => void (isRevealing && setHasText(true)), [isRevealing]);
  return (
    <div class={`chart-editor column fill ${hasText ? "" : "without-text"}`}>
      <Split size="44%">
        {hasText && <TextEditor document={document} onCursor={(offset) => (cursor.value = offset)} />}
        <DiagramPane document={document} cursor={cursor}>
          <Button
            label={isDrawn ? "Show XML" : "Show text"}
            icon={isDrawn ? CodeXml : PanelLeft}
            isCompact
            pressed={hasText}
            onClick={() => setHasText(!hasText)}
          />
          {isDrawn && (
            <Button
              label="Edit as text"
              icon={TextCursorInput}
              kind="quiet"
              onClick={() => editAsText(document).catch(complain)}
            />
          )}
          <Button label="Generate code" icon={FileCode} kind="quiet" onClick={() => generateCode(document)} />
          <Button label="Generate tests" icon={FlaskConical} kind="quiet" onClick={() => generateTests(document)} />
        </DiagramPane>
      </Split>
    </div>
  );
}
