// What the editors ask the language service. Its offsets are those of the subject's text.

export interface Subject {
  path: string;
  /** A text that is asked about instead of the file. */
  snippet?: string;
  /** The offset in the file whose names the snippet sees. Without one, it sees those that a property does. */
  place?: number;
}

export interface Colour {
  from: number;
  to: number;
  class: string;
}

export interface Completions {
  from: number;
  items: { label: string; kind: string; signature: string | null }[];
}

export interface Declaration {
  from: number;
  to: number;
  kind: string;
  signature: string;
  comment: string | null;
  /** It has no path if it lies in the snippet. */
  place: { path: string | null; from: number; to: number };
}
