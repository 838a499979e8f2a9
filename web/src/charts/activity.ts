// What a row of a trace shows on a statechart. A trace has the active states, but not the transitions that fired.
import type { Column, Trace } from "../library";
import { type Chart, type Place, isState, isWithin, nodesOf, parentOf, regionsOf, where } from "./diagrams";

const MOST_WAYS = 500;

/** Nothing if the trace is not of this instance. */
export function columnsOf(trace: Trace, path: string, chart: Chart): Column[] | undefined {
  const own = trace.columns.filter(({ kind, name }) => kind === "location" && (!path || name.startsWith(`${path}.`)));
  return own.length === chart.columns ? own : undefined;
}

function valueAt({ changes }: Column, row: number) {
  let [low, high] = [0, changes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (changes[middle]![0] <= row) low = middle + 1;
    else high = middle;
  }
  return changes[low - 1]?.[1];
}

function activeAt(chart: Chart, columns: Column[], row: number): Set<number> {
  const values = columns.map((column) => valueAt(column, row));
  return new Set(where(chart.nodes, ({ activity }) => activity !== null && values[activity.column] === activity.value));
}

/** Transitions from a node through pseudostates, up to a state or the entry or exit of a region. */
interface Way {
  source: number;
  target: number;
  transitions: number[];
}

function waysFrom(chart: Chart, source: number): Way[] {
  const [ways, pending] = [[] as Way[], [{ source, target: source, transitions: [] as number[] }]];
  for (let way; ways.length + pending.length < MOST_WAYS && (way = pending.pop());) {
    const { target: end, transitions } = way;
    for (const next of where(chart.transitions, (one) => one.source === end)) {
      const { target } = chart.transitions[next]!;
      const goesOn = ["choice", "merge", "fork", "join"].includes(chart.nodes[target]!.kind);
      if (!transitions.includes(next))
        (goesOn ? pending : ways).push({ source, target, transitions: [...transitions, next] });
    }
  }
  return ways;
}

/** The ways that would make this change of states. */
function explanations(chart: Chart, before: Set<number>, after: Set<number>): Way[] {
  const entered = [...after].filter((state) => !before.has(state));
  const isAsEntered = (region: number) => {
    const nodes = nodesOf(chart, region);
    const initial = nodes.find((node) => chart.nodes[node]!.kind === "initial");
    if (initial === undefined) return nodes.every((node) => before.has(node) === after.has(node));
    return waysFrom(chart, initial).some(({ target }) => after.has(target) || !isState(chart.nodes[target]!));
  };
  const explains = ({ source, target }: Way) => {
    const [node, parent] = [chart.nodes[target]!, parentOf(chart, target)];
    if (node.kind === "exit") return !after.has(source) && parent !== null && !after.has(parent);
    if (!isState(node)) return !after.has(source) && entered.some((one) => chart.nodes[one]!.region === node.region);
    if (isWithin(chart, source, target))
      return entered.some((one) => isWithin(chart, one, target)) && regionsOf(chart, target).every(isAsEntered);
    return entered.includes(target) && (isWithin(chart, target, source) || !after.has(source));
  };
  return entered.length ? [...before].flatMap((state) => waysFrom(chart, state)).filter(explains) : [];
}

/** The class of each element: `active`, `taken`, or `perhaps-taken` if another transition makes the same change. */
export function highlights(chart: Chart, columns: Column[], row: number): Map<Place, string> {
  const after = activeAt(chart, columns, row);
  const classes = new Map([...after].map((state) => [chart.nodes[state]!.place, "active"]));
  const ways = row > 0 ? explanations(chart, activeAt(chart, columns, row - 1), after) : [];
  const isRelated = (one: number, other: number) => isWithin(chart, one, other) || isWithin(chart, other, one);
  const partAtFork = (one: Way, other: Way) => {
    const own = one.transitions.find((transition, position) => transition !== other.transitions[position]);
    return own !== undefined && chart.nodes[chart.transitions[own]!.source]!.kind === "fork";
  };
  for (const way of ways) {
    const rivals = ways.filter((other) => isRelated(way.source, other.source) && !partAtFork(way, other));
    for (const transition of way.transitions) {
      const isSure = rivals.every((rival) => rival.transitions.includes(transition));
      classes.set(chart.transitions[transition]!.place, isSure ? "taken" : "perhaps-taken");
    }
  }
  return classes;
}
