import type { Document } from "../workspace/document";
import type { Field } from "./field";

interface Props {
  document: Document;
  /** As it is in the document's present text. While changes are under way it lags behind what has been typed. */
  field: Field;
  /** For screen readers and tests. */
  label: string;
  placeholder?: string;
  /** It is as high as its text, and has no line numbers. Otherwise it fills its pane. */
  isInline?: boolean;
  autoFocus?: boolean;
  /** For each change that the user makes. It ends once the document has the change. */
  onChange: (text: string) => Promise<void>;
  /** For an inline editor: Enter, Escape or a click elsewhere. Shift+Enter breaks the line. */
  onDone?: () => void;
}

export function FieldEditor({ field, label, placeholder, isInline, autoFocus, onChange, onDone }: Props) {
  return (
    <textarea
      class={isInline ? "mono" : "fill mono"}
      aria-label={label}
      placeholder={placeholder}
      autofocus={autoFocus}
      defaultValue={field.text}
      onInput={(event) => onChange(event.currentTarget.value)}
      onBlur={onDone}
    />
  );
}
