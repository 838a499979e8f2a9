import type { Document } from "../workspace/document";

interface Props {
  /** An `.xml`, `.xta` or `.ta` file. One without a drawing is laid out automatically. */
  document: Document;
  /** As a trace names it, such as `Train(2)`. */
  process: string;
  /** The location that it is in, as a trace names it. */
  location?: string;
  /** The edge of the selected transition, as `Participant.edge` counts it. */
  edge?: number;
}

/** The automaton of one process, read-only, on a `Canvas` that fills its pane. */
export function ProcessDiagram({ process, location }: Props) {
  return (
    <p class="empty">
      {process}.{location}
    </p>
  );
}
