import type { Field } from "../text/field";
import { FieldEditor } from "../text/FieldEditor";
import type { Desk } from "./desk";

interface Props {
  desk: Desk;
  /** Without one, the text is the model's. */
  template?: number;
  kind: string;
  field: Field;
}

export function titleOfPart(kind: string, template?: number): string {
  if (kind === "declaration") return template === undefined ? "Global declarations" : "Local declarations";
  return { parameter: "Parameters", system: "System declarations" }[kind] ?? "Instantiations";
}

/** Parameters or declarations. */
export function PartEditor({ desk, template, kind, field }: Props) {
  const [key, revealed] = [`${template} ${kind}`, desk.revealed.value];
  const write = async (text: string) =>
    void (await desk.change([{ do: "write", owner: { template }, kind, text }], key));
  return (
    <FieldEditor
      key={key}
      document={desk.document}
      field={field}
      label={titleOfPart(kind, template)}
      placeholder={kind === "parameter" ? "e.g. const int id, chan &go" : undefined}
      isInline={kind === "parameter"}
      revealed={revealed?.place.kind === kind ? revealed.range : null}
      onChange={write}
    />
  );
}
