// Requirements by scenario.
import type { Answer, Verdict } from "../library";

export interface Scenario {
  /** Such as `PS=2 SAS=all`. */
  failing: string;
  viewpoint?: number;
  verdict?: Verdict;
}

export interface Row {
  index: number;
  text: string;
  answer?: Answer & { scenarios?: Scenario[] };
}

const MARKS: Record<Verdict, string> = { holds: "✓", fails: "✗", value: "=", unknown: "?", error: "!" };

export const titleOf = ({ failing, viewpoint }: Scenario) =>
  (failing || "fault-free") + (viewpoint ? `, seen from division ${viewpoint}` : "");

export function Matrix({ rows, onPlay }: { rows: Row[]; onPlay: (row: Row, scenario: Scenario) => void }) {
  const columns = [
    ...new Set(["", ...rows.flatMap(({ answer }) => answer?.scenarios?.map(({ failing }) => failing) ?? [])]),
  ];
  const cell = (row: Row, scenarios: Scenario[]) =>
    scenarios.length > 0 && scenarios.every(({ verdict }) => verdict === "holds") ? (
      <span class="holds">✓</span>
    ) : (
      scenarios.map((one) => (
        <button
          class={`cell ${one.verdict}`}
          aria-label={`${row.index} ${one.verdict}, ${titleOf(one)}`}
          title={titleOf(one)}
          disabled={one.verdict === "holds"}
          onClick={() => onPlay(row, one)}
        >
          {MARKS[one.verdict ?? "unknown"]}
          {one.viewpoint}
        </button>
      ))
    );
  return (
    <table class="grid matrix" aria-label="Requirements by scenario">
      <thead>
        <tr>
          <th>Requirement</th>
          {columns.map((failing) => (
            <th>{failing || "fault-free"}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            <td class="mono">
              <b>{row.index}</b> {row.text}
            </td>
            {row.answer?.scenarios ? (
              columns.map((failing) => (
                <td>
                  {cell(
                    row,
                    row.answer!.scenarios!.filter((one) => one.failing === failing),
                  )}
                </td>
              ))
            ) : (
              <td colSpan={columns.length} class={row.answer?.verdict ?? "dim"}>
                {row.answer?.wording ?? "…"}
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
