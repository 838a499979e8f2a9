// Typing a label, in the inspector or on the drawing.
import { useLayoutEffect, useRef } from "preact/hooks";
import { FieldEditor } from "../text/FieldEditor";
import type { Point } from "../ui/Canvas";
import { lacksPlaces } from "./arrangement";
import { type Drawing, type Edit, type Part, fieldOf, isTestCode, keyOf, labelOf, ownerOf, titleOf } from "./drawing";
import { distance } from "./geometry";
import { completed, placeLabel } from "./placing";
import type { Sheet } from "./sheet";

interface Props {
  sheet: Sheet;
  /** A node or an edge. */
  part: Part;
  kind: string;
  /** It is set for the editor on the drawing. */
  onDone?: () => void;
}

const EXAMPLES: Record<string, string> = {
  invariant: "x <= 5",
  exponentialrate: "1 : 10",
  select: "i : int[0,3]",
  guard: "x >= 2 && n == 0",
  synchronisation: "go! or go?",
  assignment: "x = 0, n++",
  probability: "1",
};

/** Its key must change with the part and the kind. */
export function LabelEditor({ sheet, part, kind, onDone }: Props) {
  /** Where the label was last, and whether it was put there for want of a better place. */
  const spot = useRef<{ at: Point; isGuess: boolean }>(undefined);
  const [owner, place] = [ownerOf(sheet.scene, part), { template: sheet.index, ...part }];
  if (!owner) return null;

  // A new label keeps looking for room as it grows, and one that is emptied and typed anew stays where it was.
  const edits = (text: string, drawing: Drawing): Edit[] => {
    const [write, template] = [{ do: "write", owner: place, kind, text } as const, drawing.templates[sheet.index]];
    if (!template || lacksPlaces(template) || isTestCode(kind)) return [write];
    const old = labelOf(ownerOf(template, part), kind);
    if (old?.at && !(spot.current?.isGuess && distance(old.at, spot.current.at) === 0))
      spot.current = { at: old.at, isGuess: false };
    if (!text || (spot.current && !spot.current.isGuess)) return [{ ...write, at: spot.current?.at }];
    const scene = completed(template);
    const own = ownerOf(scene, part);
    if (!own) return [write];
    own.labels = own.labels.filter((label) => label.kind !== kind);
    spot.current = { at: placeLabel(scene, own, text), isGuess: true };
    return [write, { do: "move", owner: place, kind, to: spot.current.at }];
  };
  const write = async (text: string) => {
    await sheet.desk.change((drawing) => edits(text, drawing), keyOf({ ...part, kind }));
  };
  return (
    <FieldEditor
      document={sheet.desk.document}
      field={fieldOf(owner, kind)}
      label={onDone ? `${titleOf(kind)} on the drawing` : titleOf(kind)}
      placeholder={onDone ? titleOf(kind) : EXAMPLES[kind] && `e.g. ${EXAMPLES[kind]}`}
      isInline
      autoFocus={onDone !== undefined}
      onChange={write}
      onDone={onDone}
    />
  );
}

/** Floats over the label, and stays there while the label finds its place. */
export function InPlace({ content, ...props }: Props & { content: SVGGElement | null }) {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [element, { scene }] = [frame.current, props.sheet];
    const [owner, board] = [ownerOf(scene, props.part), element?.parentElement?.getBoundingClientRect()];
    if (!element || !owner || !board) return;
    const at = labelOf(owner, props.kind)?.at ?? placeLabel(scene, owner, titleOf(props.kind));
    const { x, y } = new DOMPoint(at.x, at.y).matrixTransform(content?.getScreenCTM() ?? undefined);
    const within = (offset: number, room: number) => `${Math.max(0, Math.min(offset, room))}px`;
    element.style.left = within(x - board.x - 8, board.width - element.offsetWidth);
    element.style.top = within(y - board.y - 6, board.height - element.offsetHeight);
  }, []);
  const { sheet, part, kind } = props;
  const problems = sheet.desk.marks.value
    .filter(({ place }) => place.template === sheet.index && keyOf(place) === keyOf({ ...part, kind }))
    .map(({ problem }) => problem);
  return (
    <div ref={frame} class="in-place">
      <LabelEditor {...props} />
      {problems.map(({ severity, message }) => (
        <p class={severity}>{message}</p>
      ))}
    </div>
  );
}
