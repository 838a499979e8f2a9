// Reading and growing a trace, which may have very many rows.
import type { Column, Participant, Trace, Value } from "../library";
import { changeAt } from "../waves/painting";
import type { Change, Pairs } from "./messages";

export const NO_TRACE: Trace = { times: [], actions: [], columns: [] };

/** How many changes lie before a row. */
const changesBefore = ({ changes }: Column, row: number) => changeAt(changes, row - 1) + 1;

export function valueAt(column: Column, row: number): Value | undefined {
  return column.changes[changesBefore(column, row + 1) - 1]?.[1];
}

export function isOnSteps({ kind }: Column): boolean {
  return kind === "input" || kind === "step_define";
}

/** The arrays of the old trace are reused, so that a step costs nothing for the rows before it. */
export function changed(trace: Trace, { from, rows }: Change): Trace {
  if (from === 0) return rows;
  const extend = <T>(old: T[], fresh: T[]) => {
    old.length = Math.min(old.length, from + 1);
    fresh.slice(1).forEach((one) => old.push(one));
    return old;
  };
  const columns = trace.columns.map((column, position) => {
    const { changes } = column;
    changes.length = changesBefore(column, from);
    for (const [row, value] of rows.columns[position]?.changes ?? [])
      if (changes.at(-1)?.[1] !== value) changes.push([from + row, value]);
    return { ...column };
  });
  const [times, actions] = [extend(trace.times, rows.times), extend(trace.actions, rows.actions)];
  return { times, actions, columns, beginning: trace.beginning };
}

export function assignments(pairs: Pairs<Value>): string {
  return pairs.map(([name, value]) => `${name} = ${value}`).join(", ");
}

/** In the trace of a statechart, those without states stand for the cycle and its events. */
function told({ process, from, to, sync, selected }: Participant): string {
  if (!from && !to) return process === "in" ? `${sync}` : `${process} ${sync}`;
  return `${process}: ${from} → ${to}${sync ? ` ${sync}` : ""}${selected ? ` (${assignments(selected)})` : ""}`;
}

/** The name of a cycle is said only if there is nothing else, or if cycles differ in it. */
export function tell(participants: Participant[], namesCycles = false): string {
  const isHeading = (one: Participant) => one.process === "cycle" && !one.from;
  const rest = participants.filter((one) => namesCycles || !isHeading(one));
  return (rest.length ? rest : participants).map(told).join(" · ");
}

/** What has led to a row. */
export function summary(trace: Trace, row: number): string {
  if (row === 0) return "Start";
  const action = trace.actions[row];
  if (trace.actions.length) return action ? tell(action.participants) : "Time passes";
  const news = trace.columns.flatMap((column): Pairs<Value> => {
    const [before, now] = [valueAt(column, row - 1), valueAt(column, row)];
    const value = column.kind === "input" ? before : column.kind === "variable" && now !== before ? now : undefined;
    return value === undefined ? [] : [[column.name, value]];
  });
  return assignments(news) || "Nothing changes";
}
