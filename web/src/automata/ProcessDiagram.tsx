import { type Signal, signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { call } from "../server";
import { Canvas } from "../ui/Canvas";
import type { Document } from "../workspace/document";
import { useScene } from "./arrangement";
import { type Template, describe } from "./drawing";
import { centreOf, radiusOf, visibleRoute } from "./geometry";
import { Arrow, Picture } from "./Picture";

interface Props {
  /** An `.xml`, `.xta` or `.ta` file. One without a drawing is laid out automatically. */
  document: Document;
  /** As a trace names it, such as `Train(2)`. */
  process: string;
  /** The location that it is in, as a trace names it. */
  location?: string;
  /** The edge of the selected transition, as `Participant.edge` counts it. */
  edge?: number;
  /** The constants of the run, if they are not those of the document. */
  settings?: [string, string][];
}

interface Automaton {
  template: Template;
  locations: string[];
  /** For each edge of traces, the edges that are drawn. */
  paths: number[][];
}

interface Processes {
  automata: Automaton[];
  by_name: Record<string, number>;
}

/** An error, or nothing so far, if they are not the processes. */
type Found = Signal<Processes | Error | undefined>;
const shared = new WeakMap<Document, { text: string; constants: string; found: Found }>();

/** One call serves all the diagrams of a text. None is made while the text is being edited. */
function processesOf(document: Document, settings: [string, string][]): Found {
  const known = shared.get(document);
  if (known && document.mode.value === "Edit") return known.found;
  const [text, constants] = [document.text.value, JSON.stringify(settings)];
  if (known?.text === text && known.constants === constants) return known.found;
  const found: Found = signal(undefined);
  shared.set(document, { text, constants, found });
  call<Processes>("automata.processes", { path: document.path, settings }).then(
    (processes) => (found.value = processes),
    (error: Error) => (found.value = error),
  );
  return found;
}

/** The automaton of one process, read-only, on a `Canvas` that fills its pane. */
export function ProcessDiagram(props: Props) {
  const found = processesOf(props.document, props.settings ?? props.document.settings.value).value;
  if (!found) return null;
  if (found instanceof Error) return <p class="empty">{found.message}</p>;
  const automaton = found.automata[found.by_name[props.process] ?? -1];
  return automaton ? <Diagram {...props} automaton={automaton} /> : <p class="empty">It has no drawing.</p>;
}

function Diagram({ automaton, process, location, edge }: Props & { automaton: Automaton }) {
  const scene = useScene(automaton.template);
  // A step changes only what is drawn on top of this.
  const picture = useMemo(() => scene && <Picture scene={scene} />, [scene]);
  if (!scene) return null;
  const active = scene.nodes[automaton.locations.indexOf(location ?? "")];
  const taken = automaton.paths[edge ?? -1]?.flatMap((index) => scene.edges[index] ?? []) ?? [];
  const { x, y } = centreOf(active);
  return (
    <Canvas name={process} fitKey={scene}>
      {picture}
      <g class="automaton">
        {taken.map((one) => (
          <g class="edge taken" role="img" aria-label={`Selected: ${describe(scene, one)}`}>
            <Arrow route={visibleRoute(scene, one)} />
          </g>
        ))}
        {active && (
          <circle class="active" role="img" aria-label={`Active: ${location}`} cx={x} cy={y} r={radiusOf(active) + 2} />
        )}
      </g>
    </Canvas>
  );
}
