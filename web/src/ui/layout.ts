// Automatic layout of graphs, on a thread of its own that starts when it is first needed.
import ELK, { type ELK as Engine, type ElkNode } from "elkjs/lib/elk-api.js";

let engine: Engine | undefined;

export function layOut(graph: ElkNode): Promise<ElkNode> {
  engine ??= new ELK({ workerUrl: "elk-worker.min.js" });
  return engine.layout(graph);
}
