import type { Document } from "../workspace/document";

/** The languages that are simulated alike. */
export function kindOf({ language }: Document): "automata" | "charts" | "circuit" {
  if (language === "automata" || language === "timed") return "automata";
  return language === "statecharts" || language === "yakindu" ? "charts" : "circuit";
}
