// The kinds of files, by the ends of their names.
import { Boxes, FileText, ListChecks, type LucideIcon, Network, SquareCode, Workflow } from "lucide-preact";

export type Language =
  "automata" | "timed" | "smv" | "statecharts" | "yakindu" | "redundancy" | "requirements" | "text";

const ENDINGS: Record<string, Language> = {
  xml: "automata",
  xta: "timed",
  ta: "timed",
  smv: "smv",
  gcd: "statecharts",
  sct: "yakindu",
  ysc: "yakindu",
  conf: "redundancy",
  fretish: "requirements",
  json: "requirements",
};

export const ICONS: Record<Language, LucideIcon> = {
  automata: Workflow,
  timed: Workflow,
  smv: SquareCode,
  statecharts: Boxes,
  yakindu: Boxes,
  redundancy: Network,
  requirements: ListChecks,
  text: FileText,
};

export function languageOf(path: string): Language {
  if (path.endsWith(".traces.json")) return "text";
  return ENDINGS[path.slice(path.lastIndexOf(".") + 1).toLowerCase()] ?? "text";
}

/** The file beside a model that can hold its queries, or beside requirements their traces. */
export function queriesBeside(path: string): string | undefined {
  const endings: Partial<Record<Language, string>> = {
    automata: "q",
    timed: "q",
    statecharts: "gpd",
    yakindu: "gpd",
    requirements: "traces.json",
  };
  const ending = endings[languageOf(path)];
  return ending && path.slice(0, path.lastIndexOf(".") + 1) + ending;
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
