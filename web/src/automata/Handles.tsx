// What is drawn on top of an automaton while it is edited.
import { edgeOf, keyOf, nodeOf } from "./drawing";
import { centreOf, radiusOf, towards, visibleRoute } from "./geometry";
import type { Gestures } from "./gestures";
import { Arrow } from "./Picture";
import type { Sheet } from "./sheet";

interface Props {
  sheet: Sheet;
  gestures: Gestures;
}

/** How far from the rim of a node its port is, and how far the pointer can be for it to show. */
const [PORT_GAP, PORT_REACH] = [11, 22];

const alone = (action: (event: PointerEvent) => void) => (event: PointerEvent) => {
  if (event.button !== 0) return;
  event.stopPropagation();
  action(event);
};

/** What follows the pointer. It is apart, so that nothing else is rendered anew with each move. */
function Follower({ sheet, gestures }: Props) {
  const [pointer, draft, tool] = [sheet.desk.pointer.value, gestures.draft.value, sheet.desk.tool.value];
  if (!pointer || sheet.preview.value || gestures.band.value) return null;
  if (draft) {
    const [anchor, target] = [nodeOf(sheet.scene, draft.anchor), gestures.nodeAt(pointer)];
    const last = draft.nails.at(-1) ?? centreOf(anchor);
    const end = target ? towards(centreOf(target), last, radiusOf(target)) : pointer;
    const route = [towards(centreOf(anchor), draft.nails[0] ?? end, radiusOf(anchor)), ...draft.nails, end];
    return (
      <g class="edge taken ghost">
        <Arrow route={draft.isBackwards ? route.reverse() : route} />
      </g>
    );
  }
  const near = gestures.nodeAt(pointer, PORT_REACH);
  if (tool === "location" || tool === "branchpoint") {
    const { x, y } = sheet.snapped(pointer);
    return near ? null : <circle class="active ghost" cx={x} cy={y} r={tool === "location" ? 14 : 6} />;
  }
  if (!near || tool !== "select") return null;
  const { x, y } = centreOf(near);
  return (
    <circle
      class="port"
      cx={x + radiusOf(near) + PORT_GAP}
      cy={y}
      r={5}
      onPointerDown={alone((event) => gestures.startEdge(event, near.id))}
    />
  );
}

export function Handles({ sheet, gestures }: Props) {
  const [{ scene, selection, subject }, band] = [sheet, gestures.band.value];
  const [keys, edge] = [new Set(selection.map(keyOf)), edgeOf(scene, subject?.edge)];
  const nails = [...new Set(selection.flatMap((part) => part.edge ?? []))].flatMap((index) =>
    scene.edges[index]!.nails.map(({ x, y }, nail) => {
      const key = keyOf({ edge: index, nail });
      const classes = `handle ${keys.has(key) ? "chosen" : ""}`;
      return <rect key={key} data-part={key} class={classes} x={x - 4} y={y - 4} width={8} height={8} rx={2} />;
    }),
  );
  const route = edge ? visibleRoute(scene, edge) : [];
  const ends = [route[0], route.at(-1)].map(
    (at, end) =>
      at && (
        <circle
          class="handle"
          role="img"
          aria-label={end === 0 ? "Source of the edge" : "Target of the edge"}
          cx={at.x}
          cy={at.y}
          r={4}
          onPointerDown={alone((event) => gestures.carryEnd(event, subject!.edge!, end === 0))}
        />
      ),
  );
  return (
    <g class="automaton on-screen">
      <Follower sheet={sheet} gestures={gestures} />
      {nails}
      {sheet.desk.tool.value === "select" && ends}
      {band && <rect class="band" {...band} />}
    </g>
  );
}
