import { CircleX, TriangleAlert } from "lucide-preact";
import type { Located } from "../library";
import { complain } from "../ui/overlays";
import { rangeOf } from "./places";
import { open } from "./workspace";

const MOST_SHOWN = 500;

export async function goTo(problem: Located) {
  if (problem.file === undefined) return;
  const document = await open(problem.file);
  document.show(rangeOf(problem, document.text.value));
}

export function ProblemList({ problems }: { problems: Located[] }) {
  return (
    <ul>
      {problems.slice(0, MOST_SHOWN).map((problem) => {
        const Icon = problem.severity === "error" ? CircleX : TriangleAlert;
        return (
          <li>
            <button class="item problem" onClick={() => goTo(problem).catch(complain)}>
              <Icon size={14} class={problem.severity} aria-label={problem.severity} />
              <span class="fill">
                {problem.message} <span class="dim">{problem.hints?.join("; ")}</span>
              </span>
              <span class="dim">
                {problem.file}
                {problem.line !== undefined && `:${problem.line}`}
              </span>
            </button>
          </li>
        );
      })}
      {problems.length > MOST_SHOWN && <li class="item dim">and {problems.length - MOST_SHOWN} more</li>}
    </ul>
  );
}
