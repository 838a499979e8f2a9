// The drawing of one template, with its tools and its inspector.
import { useSignal } from "@preact/signals";
import { Grid3x3, Workflow } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { Canvas } from "../ui/Canvas";
import { complain, menu } from "../ui/overlays";
import { Split } from "../ui/Split";
import type { Problem } from "../workspace/document";
import { useScene } from "./arrangement";
import { TOOLS, actionOfKey, menuItems } from "./commands";
import type { Desk, Mark } from "./desk";
import { type Template, keyOf, labelOf, ownerOf, ownerPart, templateName } from "./drawing";
import { between, centreOf, isDrawn, routeOf } from "./geometry";
import { Gestures } from "./gestures";
import { Handles } from "./Handles";
import { Inspector } from "./Inspector";
import { InPlace } from "./LabelEditor";
import { Messages } from "./Messages";
import { Picture, partAt } from "./Picture";
import { Sheet } from "./sheet";

/** By the keys of the parts that show them. A problem at a name is one of its location too. */
function problemsByPart(scene: Template, marks: Mark[]): Map<string, Problem[]> {
  const found = new Map<string, Problem[]>();
  for (const { place, problem } of marks) {
    const label = labelOf(ownerOf(scene, place), place.kind);
    const parts =
      !label || !isDrawn(label) ? [ownerPart(place)] : label.kind === "name" ? [place, ownerPart(place)] : [place];
    for (const key of parts.map(keyOf)) found.set(key, [...(found.get(key) ?? []), problem]);
  }
  return found;
}

function spotOf({ desk, scene }: Sheet) {
  const place = desk.revealed.value?.place ?? {};
  const owner = ownerOf(scene, place);
  if (!owner || "id" in owner) return owner && centreOf(owner);
  const [from, to] = routeOf(scene, owner);
  return labelOf(owner, place.kind)?.at ?? (from && to && between(from, to, 0.5));
}

function Surface({ sheet }: { sheet: Sheet }) {
  const [{ desk, scene }, surface] = [sheet, useRef<HTMLDivElement>(null)];
  const [[gestures], [layouts, setLayouts]] = [useState(() => new Gestures()), useState(0)];
  const [tool, typing] = [desk.tool.value, desk.typing.value];
  const marks = desk.marks.value.filter(({ place }) => place.template === sheet.index);
  const focus = () => surface.current?.focus({ preventScroll: true });
  gestures.sheet = sheet;
  useLayoutEffect(() => void (gestures.draft.value = null), [tool]);
  useEffect(() => {
    const listening = new AbortController();
    const onClipboard = (event: ClipboardEvent) => {
      if (document.activeElement !== surface.current) return;
      const { sheet } = gestures;
      event.preventDefault();
      if (event.type === "paste") return void sheet.paste(event.clipboardData?.getData("text/plain") ?? "");
      const markup = sheet.copy();
      if (markup) event.clipboardData?.setData("text/plain", markup);
      if (markup && event.type === "cut") sheet.remove();
    };
    for (const type of ["copy", "cut", "paste"] as const) document.addEventListener(type, onClipboard, listening);
    return () => listening.abort();
  }, []);

  const escape = () => {
    if (gestures.draft.peek()) gestures.draft.value = null;
    else if (tool !== "select") desk.tool.value = "select";
    else sheet.select([]);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const action = event.key === "Escape" ? escape : actionOfKey(sheet, event);
    if (event.target !== surface.current || !action) return;
    event.preventDefault();
    action();
  };
  const isOnDrawing = (event: Event) => (event.target as Element).closest(".canvas > svg") !== null;
  const onContextMenu = (event: MouseEvent) => {
    if (!isOnDrawing(event)) return;
    const part = partAt(event.target);
    if (!part || !sheet.selection.some((one) => keyOf(one) === keyOf(part))) sheet.select(part ? [part] : []);
    gestures.draft.value = null;
    const items = menuItems(sheet, gestures.pointOf(event));
    menu(
      event,
      items.map(({ label, action }) => ({ label, action: () => [focus(), action()] })),
    );
  };
  const stopTyping = () => {
    if (desk.typing.peek() === typing) desk.typing.value = null;
    if (surface.current?.contains(document.activeElement)) focus();
  };
  const layOut = () => sheet.layOut().then(() => setLayouts(layouts + 1), complain);
  return (
    <div class="column fill">
      <div class="toolbar" role="toolbar" aria-label="Drawing tools" onClick={focus}>
        {TOOLS.map(({ tool: one, label, key, icon }) => (
          <Button
            label={label}
            icon={icon}
            kind="quiet"
            shortcut={key}
            pressed={one === tool}
            onClick={() => (desk.tool.value = one)}
          />
        ))}
        <span class="fill" />
        <Button
          label="Snap to the grid"
          icon={Grid3x3}
          isCompact
          pressed={desk.snaps.value}
          onClick={() => (desk.snaps.value = !desk.snaps.value)}
        />
        <Button label="Lay out" icon={Workflow} kind="quiet" onClick={layOut} />
      </div>
      <div
        ref={surface}
        class={`surface column fill with-${tool}`}
        role="application"
        aria-label="Drawing"
        tabIndex={0}
        onKeyDown={onKeyDown}
        onContextMenu={onContextMenu}
        onDblClick={(event) => isOnDrawing(event) && gestures.doubleClick(event, partAt(event.target))}
        onPointerMove={(event) => (desk.pointer.value = gestures.pointOf(event))}
        onPointerLeave={() => (desk.pointer.value = null)}
        onWheel={(event) => typing && isOnDrawing(event) && stopTyping()}
      >
        <Canvas
          name={templateName(scene)}
          fitKey={layouts}
          content={gestures.content}
          hasGrid={desk.snaps.value}
          spot={useMemo(() => spotOf(sheet), [desk.revealed.value])}
          onBackgroundDown={(event) => gestures.press(event)}
        >
          <g onPointerDown={(event) => gestures.press(event, partAt(event.target))}>
            <Picture
              scene={scene}
              selected={new Set(sheet.selection.map(keyOf))}
              problems={problemsByPart(scene, marks)}
            />
            <Handles sheet={sheet} gestures={gestures} />
          </g>
        </Canvas>
        {typing?.kind && (
          <InPlace
            key={keyOf(typing)}
            sheet={sheet}
            part={ownerPart(typing)}
            kind={typing.kind}
            content={gestures.content.current}
            onDone={stopTyping}
          />
        )}
        <p class="hint dim cut">{TOOLS.find((one) => one.tool === tool)?.hint}</p>
      </div>
    </div>
  );
}

export function Board({ desk, index, template }: { desk: Desk; index: number; template: Template }) {
  const [scene, preview] = [useScene(template), useSignal<Template | null>(null)];
  if (!scene) return <p class="empty">Laying out…</p>;
  const sheet = new Sheet(desk, index, template, preview.value ?? scene, preview);
  return (
    <Split fixed="second" size={270}>
      <Surface sheet={sheet} />
      <aside class="inspector column fill scroll panel" aria-label="Inspector">
        <Inspector sheet={sheet} />
        <Messages sheet={sheet} />
      </aside>
    </Split>
  );
}
