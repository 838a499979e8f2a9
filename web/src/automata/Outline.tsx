// The parts of a model, and what can be done with its templates.
import {
  Braces,
  Boxes,
  CircleX,
  Copy,
  Ellipsis,
  Globe,
  type LucideIcon,
  Pencil,
  Plus,
  Trash2,
  TriangleAlert,
  Waypoints,
} from "lucide-preact";
import { Button } from "../ui/Button";
import { type MenuItem, askText, complain, menu, toast } from "../ui/overlays";
import type { Desk, Page } from "./desk";
import { type Drawing, type Place, templateName } from "./drawing";
import { titleOfPart } from "./PartEditor";
import { severityOf } from "./Picture";

interface Props {
  desk: Desk;
  drawing: Drawing;
}

/** The page on which a place is shown. */
function pageOf({ template, node, edge, kind }: Place): Page {
  if (template === undefined) return { kind };
  return { template, kind: kind && node === undefined && edge === undefined ? "declaration" : undefined };
}

const isOn = (place: Place, page: Page) => place.template === page.template && pageOf(place).kind === page.kind;

async function askName({ templates }: Drawing, title: string, wish: string, action: string, own?: string) {
  const isTaken = (name: string) => name !== own && templates.some((one) => templateName(one) === name);
  let proposed = wish;
  for (let number = 2; isTaken(proposed); number++) proposed = `${wish}${number}`;
  const name = await askText(title, "Name", proposed, action);
  if (name && isTaken(name)) throw new Error(`There is a template ${name} already.`);
  return name;
}

/** A copy of the template if one is given. */
async function add({ desk, drawing }: Props, template?: number) {
  const original = drawing.templates[template ?? -1];
  const name = original
    ? await askName(drawing, "Duplicate the template", templateName(original), "Duplicate")
    : await askName(drawing, "New template", "Template", "Add");
  if (!name) return;
  const after = await desk.change([
    template === undefined ? { do: "add_template", name } : { do: "duplicate_template", template, name },
  ]);
  desk.open({ template: after.templates.length - 1 });
}

async function rename({ desk, drawing }: Props, template: number) {
  const old = templateName(drawing.templates[template]!);
  const name = await askName(drawing, "Rename the template", old, "Rename", old);
  if (name) await desk.change([{ do: "rename_template", template, name }]);
}

async function remove({ desk, drawing }: Props, template: number) {
  desk.open({ kind: "declaration" });
  await desk.change([{ do: "remove_template", template }]);
  desk.open({ template: Math.max(0, template - 1) });
  toast(`${templateName(drawing.templates[template]!)} is deleted. Undo brings it back.`);
}

export function Outline({ shown, ...props }: Props & { shown: Page }) {
  const { desk, drawing } = props;
  const entry = (page: Page, title: string, Icon: LucideIcon, name = title) => {
    const problems = desk.marks.value.filter(({ place }) => isOn(place, page)).map(({ problem }) => problem);
    const severity = severityOf(problems);
    const Sign = severity === "error" ? CircleX : TriangleAlert;
    return (
      <button class="item" aria-label={name} aria-current={isOn(shown, page)} onClick={() => desk.open(page)}>
        <Icon size={14} class="dim" />
        <span class="cut fill">{title}</span>
        {severity && (
          <span class={`row ${severity}`} role="img" aria-label={severity} title={problems[0]?.message}>
            <Sign size={13} />
          </span>
        )}
      </button>
    );
  };
  const items = (template: number): MenuItem[] => [
    { label: "Rename…", icon: Pencil, action: () => rename(props, template).catch(complain) },
    { label: "Duplicate…", icon: Copy, action: () => add(props, template).catch(complain) },
    { label: "Delete", icon: Trash2, action: () => remove(props, template).catch(complain) },
  ];
  return (
    <div class="parts fill scroll">
      {entry({ kind: "declaration" }, titleOfPart("declaration"), Globe)}
      <div class="row">
        <h3 class="heading fill">Templates</h3>
        <Button label="New template" icon={Plus} isCompact onClick={() => add(props).catch(complain)} />
      </div>
      {drawing.templates.map(templateName).map((name, template) => (
        <div class="template" onContextMenu={(event) => menu(event, items(template))}>
          <div class="row" onDblClick={() => rename(props, template).catch(complain)}>
            {entry({ template }, name, Waypoints)}
            <Button
              label={`More for ${name}`}
              icon={Ellipsis}
              isCompact
              onClick={(event) => menu(event, items(template))}
            />
          </div>
          {entry({ template, kind: "declaration" }, "Declarations", Braces, `Declarations of ${name}`)}
        </div>
      ))}
      {drawing.instantiation && entry({ kind: "instantiation" }, titleOfPart("instantiation"), Boxes)}
      {entry({ kind: "system" }, titleOfPart("system"), Boxes)}
    </div>
  );
}
