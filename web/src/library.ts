// The library's requests and events, as they are serialised.

export type Verdict = "holds" | "fails" | "value" | "unknown" | "error";
/** A text is a name, or an exact fraction such as `3/2`. */
export type Value = boolean | number | string;
export type Quantity = Value | Quantity[];

/** A diagnostic. Lines and columns count from 1, columns in characters; the excerpt's ends are in UTF-8 bytes. */
export interface Located {
  severity: "error" | "warning";
  code: string;
  message: string;
  file?: string;
  line?: number;
  column?: number;
  excerpt?: { text: string; start: number; end: number };
  hints?: string[];
}

export interface Participant {
  process: string;
  from: string;
  to: string;
  edge: number;
  sync?: string;
  selected?: [string, number][];
}

export interface Action {
  participants: Participant[];
  choices?: number[];
}

export interface Column {
  name: string;
  kind: "location" | "variable" | "clock" | "input" | "define" | "step_define";
  relevance?: "named" | "cone" | "aside";
  /** The rows at which the value changes, with the new value. */
  changes: [number, Value][];
}

export interface Trace {
  times: Value[];
  /** Empty for a circuit. */
  actions: (Action | null)[];
  columns: Column[];
  loop?: number;
  beginning?: string[];
  ending?: string[];
}

export interface Curve {
  name: string;
  run: number;
  points: [number, number][];
}

export interface Histogram {
  measure: string;
  edges: number[];
  counts: number[];
}

export interface Answer {
  index: number;
  property: string;
  verdict: Verdict;
  /** As the command line puts it. */
  wording: string;
  is_unwanted: boolean;
  reason?: string;
  value?: Quantity;
  /** The constants that it is about, if they are not those of the request. */
  settings?: [string, string][];
  interval?: [number, number];
  successes?: number;
  curves?: Curve[];
  histogram?: Histogram;
  readings?: string[];
  explanation?: string[];
  expected?: Verdict;
  notes?: string[];
  assumes?: string;
  stats: { seconds: number; states: number; transitions: number; runs?: number };
  trace?: Trace;
  fault?: Located;
}

export interface Progress {
  seconds: number;
  states: number;
  bytes: number;
  /** What the random runs so far suggest. */
  estimate?: { runs: number; value: number; interval: [number, number]; histogram: Histogram | null };
}

export interface Summary {
  language: string;
  counts: [string, number][];
  processes: string[];
  properties: [number, string][];
}

/** Exactly one field is present. */
export interface LibraryEvent {
  diagnostic?: Located;
  illustration?: Trace;
  planned?: [number, string][];
  progress?: Progress;
  answer?: Answer;
  summary?: Summary;
  trace_file?: { index: number; contents: string };
  /** They have been written. */
  files?: { path: string; contents: string }[];
  suite?: { tests: number; assumes: string; goals: { goal: string; status: "covered" | "unreachable" | "unknown" }[] };
}

/** The library's `Request`. Paths start from the opened folder. */
export interface Request {
  model: string;
  task: Record<string, unknown> | string;
  settings?: [string, string][];
  limits?: { timeout?: number };
  [option: string]: unknown;
}
