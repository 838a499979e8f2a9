// One open file: its modes, and what must be said about its state.
import {
  CircleCheckBig,
  type LucideIcon,
  Network,
  PencilRuler,
  Play,
  Puzzle,
  Redo2,
  Save,
  Stethoscope,
  Undo2,
  Waves,
} from "lucide-preact";
import type { ComponentType } from "preact";
import { useErrorBoundary, useRef } from "preact/hooks";
import { AutomataEditor } from "../automata/AutomataEditor";
import { ChartEditor } from "../charts/ChartEditor";
import { Lab } from "../lab/Lab";
import { SystemView } from "../redundancy/SystemView";
import { Realize } from "../requirements/Realize";
import { Requirements } from "../requirements/Requirements";
import { Sanity } from "../sanity/Sanity";
import { isConnected } from "../server";
import { Simulator } from "../simulator/Simulator";
import { TextEditor } from "../text/TextEditor";
import { Button } from "../ui/Button";
import { complain } from "../ui/overlays";
import { Verifier } from "../verifier/Verifier";
import type { Document, Mode } from "./document";
import type { Language } from "./languages";
import { Settings } from "./Settings";
import { companionOf, edited, save, saveAs, takeTheirs } from "./workspace";

type Views = Partial<Record<Mode, ComponentType<{ document: Document }>>>;

const ANALYSES: Views = { Simulate: Simulator, Verify: Verifier, Sanity };
const VIEWS: Record<Language, Views> = {
  automata: { Edit: AutomataEditor, ...ANALYSES },
  timed: { Edit: TextEditor, ...ANALYSES },
  smv: { Edit: TextEditor, Simulate: Simulator, Verify: Verifier },
  statecharts: { Edit: ChartEditor, ...ANALYSES },
  yakindu: { Edit: ChartEditor, ...ANALYSES },
  redundancy: { Edit: TextEditor, System: SystemView, Verify: Verifier, Sanity },
  requirements: { Edit: Requirements, Lab, Realize },
  text: { Edit: TextEditor },
};
const ICONS: Record<Mode, LucideIcon> = {
  Edit: PencilRuler,
  Simulate: Play,
  Verify: CircleCheckBig,
  Sanity: Stethoscope,
  Lab: Waves,
  Realize: Puzzle,
  System: Network,
};

export function modesOf(document: Document): Mode[] {
  return Object.keys(VIEWS[document.language]) as Mode[];
}

function Conflict({ document }: { document: Document }) {
  if (!document.conflict.value) return null;
  const { theirs } = document.conflict.value;
  return (
    <div class="banner row" role="alert">
      <span class="fill">
        {theirs
          ? "This file has changed on the disk since you began to edit it."
          : "This file is no longer on the disk."}
      </span>
      {theirs && <Button label="Load from disk" onClick={() => takeTheirs(document, theirs)} />}
      <Button label="Save mine as…" onClick={() => saveAs(document).catch(complain)} />
      <Button
        label={theirs ? "Overwrite" : "Save again"}
        onClick={() => save(document, theirs?.version ?? null).catch(complain)}
      />
    </div>
  );
}

/** A mode that has been shown stays alive, so that a check goes on and a run keeps its place. */
export function DocumentView({ document, isShown }: { document: Document; isShown: boolean }) {
  const [mode, modes, visited] = [document.mode.value, modesOf(document), useRef(new Set<Mode>()).current];
  const [failure, retry] = useErrorBoundary((error) => reportError(error)) as [unknown, () => void];
  if (isShown) visited.add(mode);
  return (
    <div class="document column fill" hidden={!isShown}>
      <div class="toolbar">
        <div class="modes row" role="tablist" aria-label="Mode">
          {modes.map((one, position) => {
            const Icon = ICONS[one];
            return (
              <button
                role="tab"
                class="row"
                title={`Alt+${position + 1}`}
                aria-selected={one === mode}
                onClick={() => (document.mode.value = one)}
              >
                <Icon size={14} />
                {one}
              </button>
            );
          })}
        </div>
        <span class="fill" />
        {modes.includes("Verify") && <Settings document={document} />}
        <Button
          label="Undo"
          icon={Undo2}
          isCompact
          shortcut="Ctrl+Z"
          disabled={!edited(document)?.canUndo.value}
          onClick={() => edited(document)?.undo()}
        />
        <Button
          label="Redo"
          icon={Redo2}
          isCompact
          shortcut="Ctrl+Shift+Z"
          disabled={!edited(document)?.canRedo.value}
          onClick={() => edited(document)?.redo()}
        />
        <Button
          label="Save"
          icon={Save}
          isCompact
          shortcut="Ctrl+S"
          disabled={!document.isUnsaved.value && !companionOf(document)?.isUnsaved.value}
          onClick={() => save(document).catch(complain)}
        />
        <Button
          label="Save as…"
          kind="quiet"
          shortcut="Ctrl+Shift+S"
          onClick={() => saveAs(document).catch(complain)}
        />
      </div>
      <Conflict document={document} />
      {failure !== undefined ? (
        <p class="empty">
          This view has gone wrong; your text is safe. {String(failure)} <Button label="Try again" onClick={retry} />
        </p>
      ) : (
        modes.map((one) => {
          const View = VIEWS[document.language][one];
          return (
            View &&
            visited.has(one) && (
              <div
                key={one}
                class="view column fill"
                role="tabpanel"
                aria-label={one}
                hidden={one !== mode}
                inert={
                  !isConnected.value && (one !== "Edit" || ["automata", "requirements"].includes(document.language))
                }
              >
                <View document={document} />
              </div>
            )
          );
        })
      )}
    </div>
  );
}
