import { ChevronDown, ChevronRight, Ellipsis, Pencil, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { complain, menu } from "../ui/overlays";
import { ICONS, languageOf, nameOf } from "./languages";
import { problems } from "./problems";
import { current, open, remove, rename } from "./workspace";

const INDENT = 14;
/** With more files than this, folders start closed. */
const FEW_FILES = 60;

function FileRow({ path, depth }: { path: string; depth: number }) {
  const [Icon, hasError] = [
    ICONS[languageOf(path)],
    problems.value.get(path)?.some(({ severity }) => severity === "error"),
  ];
  const actions = (event: MouseEvent) =>
    menu(event, [
      { label: "Rename", icon: Pencil, action: () => rename(path).catch(complain) },
      { label: "Delete", icon: Trash2, action: () => remove(path).catch(complain) },
    ]);
  return (
    <li class="file" onContextMenu={actions}>
      <button
        class={`item ${hasError ? "error" : ""}`}
        style={{ paddingLeft: `${8 + depth * INDENT}px` }}
        title={path}
        aria-current={current.value?.path === path}
        onClick={() => open(path).catch(complain)}
      >
        <Icon size={14} class={hasError ? "" : "dim"} />
        <span class="cut">{nameOf(path)}</span>
      </button>
      <Button label={`More about ${nameOf(path)}`} icon={Ellipsis} isCompact onClick={actions} />
    </li>
  );
}

function Folder({
  name,
  paths,
  depth,
  startsOpen,
}: {
  name: string;
  paths: string[];
  depth: number;
  startsOpen: boolean;
}) {
  const [chosen, setOpen] = useState<boolean>();
  const isOpen = chosen ?? (startsOpen || paths.includes(current.value?.path ?? ""));
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <li>
      <button
        class="item"
        style={{ paddingLeft: `${8 + depth * INDENT}px` }}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Chevron size={14} class="dim" />
        <span class="cut">{name}</span>
      </button>
      {isOpen && <FileTree paths={paths} depth={depth + 1} startsOpen={startsOpen} />}
    </li>
  );
}

/** The paths share their first `depth` folders. */
export function FileTree({
  paths,
  depth = 0,
  startsOpen = paths.length <= FEW_FILES,
}: {
  paths: string[];
  depth?: number;
  startsOpen?: boolean;
}) {
  const byFolder = Map.groupBy(paths, (path) => path.split("/").slice(0, -1)[depth]);
  return (
    <ul>
      {[...byFolder].map(
        ([name, inside]) =>
          name !== undefined && <Folder key={name} name={name} paths={inside} depth={depth} startsOpen={startsOpen} />,
      )}
      {byFolder.get(undefined)?.map((path) => (
        <FileRow key={path} path={path} depth={depth} />
      ))}
    </ul>
  );
}
