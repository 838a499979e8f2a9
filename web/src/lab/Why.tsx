// Why the step that was clicked is red, or else why the first requirement fails.
import { useEffect, useState } from "preact/hooks";
import { call } from "../server";
import { complain } from "../ui/overlays";
import { valueAt } from "../waves/painting";
import type { Bench, Judgement } from "./bench";

export function Why({ bench, asked }: { bench: Bench; asked?: [position: number, step: number] }) {
  const [{ all, sketch }, [told, setTold]] = [
    bench.judged.value,
    useState<{ about: Judgement; step: number; lines: string[] }>(),
  ];
  const clicked = all.find(({ position }) => position === asked?.[0]);
  const step =
    asked && clicked?.values && asked[1] < sketch!.length && valueAt(clicked.values.changes, asked[1]) === false
      ? asked[1]
      : undefined;
  useEffect(() => {
    if (!clicked || step === undefined) return;
    call<string[]>("lab.explain", [bench.params(), sketch, clicked.position, step]).then(
      (lines) => setTold({ about: clicked, step, lines }),
      complain,
    );
  }, [bench, clicked, sketch, step]);
  const shown = clicked ?? all.find(({ verdict }) => verdict === "fails") ?? all[0];
  if (!shown?.verdict) return null;
  const isOfStep = told?.about === shown && told.step === step;
  const part = bench.project.reading.value === "past" ? `up to step ${step}` : `from step ${step} on`;
  return (
    <section class="why panel scroll" aria-label="Why">
      <b class={isOfStep ? "fails" : shown.verdict}>
        {bench.project.requirements[shown.position]?.id}{" "}
        {isOfStep ? `fails on the trace ${part}` : `${shown.verdict} on the whole trace`}
      </b>
      {sketch?.expect && sketch.expect !== shown.verdict && (
        <b class="warning">, which is not what this trace expects</b>
      )}
      <pre>{(isOfStep ? told.lines : shown.explanation).join("\n")}</pre>
      {shown.notes.map((note) => (
        <p class="dim">Note: {note}</p>
      ))}
    </section>
  );
}
