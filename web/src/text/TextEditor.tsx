import type { Document } from "../workspace/document";

export function TextEditor({ document }: { document: Document }) {
  return (
    <textarea
      class="fill mono"
      role="textbox"
      aria-label="Text"
      value={document.text.value}
      onInput={(event) => document.edit(event.currentTarget.value, "typing")}
    />
  );
}
