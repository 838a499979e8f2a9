import type { Requirement } from "./project";

/** Coloured by field. */
export function Sentence({ requirement: { text, fields } }: { requirement: Pick<Requirement, "text" | "fields"> }) {
  const bytes = new TextEncoder().encode(text);
  const part = (start?: number, end?: number) => new TextDecoder().decode(bytes.slice(start, end));
  return (
    <span class="sentence">
      {fields.map(({ name, start, end }, at) => (
        <>
          {part(fields[at - 1]?.end, start)}
          <span class={`as-${name}`} title={name}>
            {part(start, end)}
          </span>
        </>
      ))}
      {part(fields.at(-1)?.end)}
    </span>
  );
}
