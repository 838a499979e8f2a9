// The messages of `simulation.open`, as the library's `stepping` module serialises them.
import type { Action, Located, Trace, Value } from "../library";

export type Pairs<T = string> = [string, T][];

export interface Step {
  option: number;
  delay?: string;
  values?: Pairs;
}

export type Order =
  | "look"
  | { take: Step }
  | { preview: Step }
  | { wait: string }
  | { random: number }
  | { restart: Pairs }
  | { follow: { trace: Trace; is_loose: boolean } }
  | { save: string };

export interface Cast {
  members: string[];
  fields: { name: string; hint: string; values: string[] }[];
  formats: string[];
}

export type Option = { action: Action; delay: Value; window: string } | { inputs: Pairs<Value>; changes: Pairs<Value> };

export interface Outlook {
  row: number;
  options: Option[];
  clocks: Pairs<Value>;
  zones: string[][];
  disabled: { arrow: string; edge: number | null; is_near: boolean; reasons: string[]; place: Located }[];
  ending: string[];
  fault: Located | null;
}

export interface Change {
  from: number;
  rows: Trace;
}

export interface Reply {
  cast?: Cast | null;
  change?: Change | null;
  outlook?: Outlook | null;
  preview?: Trace | null;
  file?: string | null;
  refusal?: string | null;
}
