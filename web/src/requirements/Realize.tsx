// Whether the requirements of each component can be implemented, and which of them conflict.
import { Play, Square, Waves } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Bench } from "../lab/bench";
import type { Answer, Located, Trace, Verdict } from "../library";
import { type Call, run } from "../server";
import { Button } from "../ui/Button";
import { complain } from "../ui/overlays";
import { Mark, toneOf } from "../verifier/outcome";
import type { Document } from "../workspace/document";
import { ProblemList } from "../workspace/ProblemList";
import { Project } from "./project";
import { Sentence } from "./Sentence";

interface Realizability extends Answer {
  conflicts?: string[][];
  deadlocks?: { trace: Trace }[];
  parts?: { requirements: string[]; verdict: Verdict }[];
  assumptions?: string[];
}

const WORDS: Partial<Record<Verdict, string>> = { holds: "realizable", fails: "unrealizable" };

function Component({ answer, project, isStale }: { answer: Realizability; project: Project; isStale: boolean }) {
  const { conflicts = [], deadlocks = [], parts = [], assumptions = [] } = answer;
  const open = (at: number) =>
    Bench.of(project.document).openConflict([...conflicts[at]!, ...assumptions], deadlocks[at]!.trace);
  return (
    <section class="report" aria-label={answer.property}>
      <h2 class="row">
        <Mark answer={answer} isWaiting={false} /> {answer.property}
        <span class={`wording ${toneOf(answer)}`}>{WORDS[answer.verdict] ?? answer.wording}</span>
      </h2>
      {answer.notes?.map((note) => (
        <p class="warning">Note: {note}</p>
      ))}
      <table class="grid">
        <thead>
          <tr>
            <th colSpan={2} />
            {conflicts.map((_, at) => (
              <th>
                <Button
                  label={`Conflict ${at + 1}`}
                  icon={Waves}
                  disabled={isStale || !deadlocks[at]}
                  onClick={() => open(at).catch(complain)}
                />
              </th>
            ))}
          </tr>
        </thead>
        {parts.map(({ requirements, verdict }, number) => (
          <tbody>
            <tr>
              <th colSpan={2 + conflicts.length}>
                Independent part {number + 1}: <span class={verdict}>{WORDS[verdict] ?? verdict}</span>
              </th>
            </tr>
            {requirements.map((id) => (
              <tr>
                <td>
                  <b>{id}</b>
                </td>
                <td>
                  <Sentence
                    requirement={project.requirements.find((one) => one.id === id) ?? { text: "", fields: [] }}
                  />
                </td>
                {conflicts.map((conflict) => (
                  <td class="member fails">{conflict.includes(id) && "●"}</td>
                ))}
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </section>
  );
}

export function Realize({ document }: { document: Document }) {
  const project = Project.of(document);
  const [[answers, setAnswers], [errors, setErrors]] = [useState<Realizability[]>([]), useState<Located[]>([])];
  const [[running, setRunning], [component, setComponent], seen] = [useState<Call<null>>(), useState(""), useRef("")];
  useEffect(() => () => running?.cancel(), [running]);
  const state = project.tick.value + document.text.value;
  const start = () => {
    const request = {
      model: document.path,
      task: "realize",
      component: component || null,
      requirements: { tick: project.params().tick },
    };
    seen.current = state;
    setAnswers([]);
    setErrors([]);
    const call = run(request, ({ answer, diagnostic }) => {
      if (answer) setAnswers((earlier) => [...earlier, answer]);
      if (diagnostic?.severity === "error") setErrors((earlier) => [...earlier, diagnostic]);
    });
    setRunning(call);
    call.result.catch(complain).finally(() => setRunning(undefined));
  };
  const isStale = answers.length > 0 && seen.current !== state;
  return (
    <>
      <div class="toolbar">
        {running ? (
          <Button label="Stop" icon={Square} onClick={() => running.cancel()} />
        ) : (
          <Button label="Check realizability" icon={Play} kind="primary" onClick={start} />
        )}
        <select aria-label="Component" value={component} onChange={(event) => setComponent(event.currentTarget.value)}>
          <option value="">all components</option>
          {[...new Set(project.overview.value?.variables.map((one) => one.component))].map((name) => (
            <option>{name}</option>
          ))}
        </select>
        <input
          aria-label="Length of a step"
          placeholder="length of a step, such as 10ms"
          size={28}
          value={project.tick.value}
          onChange={(event) => (project.tick.value = event.currentTarget.value)}
        />
        {isStale && <span class="warning">stale: the requirements have changed since</span>}
      </div>
      <div class={`detail scroll fill ${isStale ? "stale" : ""}`}>
        <ProblemList problems={errors} />
        {answers.map((answer) => (
          <Component answer={answer} project={project} isStale={isStale} />
        ))}
        {answers.length + errors.length === 0 && !running && (
          <p class="empty">
            Can any implementation meet these requirements, whatever its inputs? Each variable needs its role for this.
          </p>
        )}
      </div>
    </>
  );
}
