import type { Trace } from "../library";
import type { Document } from "../workspace/document";

interface Props {
  /** A `.gcd` or `.sct` file. */
  document: Document;
  /** A trace of its outermost component, as the library gives it. */
  trace: Trace;
  /** The states that are active in this row are highlighted, and so are the transitions that led to it. */
  row: number;
}

/** The statechart of each instance, side by side. They fill their pane. */
export function InstanceDiagrams({ row }: Props) {
  return <p class="empty">{row}</p>;
}
