// A dialog that carries out a request which writes files, and says how that has gone.
import { FileText, LoaderCircle } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { LibraryEvent, Located, Progress, Request } from "../library";
import { type Call, run } from "../server";
import { Button } from "../ui/Button";
import { Dialog, complain } from "../ui/overlays";
import { open } from "../workspace/workspace";

interface Props {
  title: string;
  /** It may throw what is wrong with the form. */
  request(form: FormData): Request;
  onClose(): void;
  /** The fields. */
  children: ComponentChildren;
}

interface Outcome {
  isRunning?: boolean;
  isCancelled?: boolean;
  progress?: Progress;
  suite?: LibraryEvent["suite"];
  files?: LibraryEvent["files"];
  problems: Located[];
}

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function Suite({ suite: { tests, goals, assumes } }: { suite: NonNullable<Outcome["suite"]> }) {
  const missed = goals.filter(({ status }) => status !== "covered");
  const undecided = missed.filter(({ status }) => status === "unknown").length;
  return (
    <>
      <p>
        {counted(tests, "test")} {tests === 1 ? "covers" : "cover"} {goals.length - missed.length} of{" "}
        {counted(goals.length, "goal")}.
      </p>
      {missed.length > 0 && (
        <details>
          <summary>
            {missed.length - undecided} unreachable,{" "}
            <span class={undecided ? "unknown" : ""}>{undecided} undecided</span>
          </summary>
          <p class="dim">The search ran {assumes}.</p>
          <ul aria-label="Goals that are not covered">
            {missed.map(({ goal, status }) => (
              <li>
                <span class={status === "unknown" ? "unknown" : "dim"}>{status}</span> {goal}
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

function Report({ outcome, onOpen }: { outcome: Outcome; onOpen(path: string): void }) {
  const { isRunning, isCancelled, progress, suite, files, problems } = outcome;
  // Warnings about the model itself are in the list of problems.
  const shown = problems.filter(({ severity, code }) => severity === "error" || code === "unsupported");
  return (
    <div class="chart-report scroll" aria-live="polite">
      {isRunning && (
        <p class="row dim">
          <LoaderCircle size={14} class="spin" /> Working… {progress && `${progress.seconds.toFixed(0)} s`}
        </p>
      )}
      {isCancelled && !isRunning && <p class="unknown">It was stopped.</p>}
      {shown.map(({ severity, message, file, line, hints }) => (
        <p class={severity} role="alert">
          {file && line && `${file}:${line}: `}
          {[message, ...(hints ?? [])].join("; ")}
        </p>
      ))}
      {suite && <Suite suite={suite} />}
      {files && <p class="holds">Wrote {counted(files.length, "file")}.</p>}
      <ul aria-label="Written files">
        {files?.map(({ path }) => (
          <li>
            <button type="button" class="item" title={path} onClick={() => onOpen(path)}>
              <FileText size={14} /> <span class="cut">{path}</span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Generation({ title, request, onClose, children }: Props) {
  const [[outcome, setOutcome], running] = [useState<Outcome>(), useRef<Call<null>>(null)];
  const update = (change: Partial<Outcome>, ...more: Located[]) =>
    setOutcome((old) => ({ ...old, ...change, problems: [...(old?.problems ?? []), ...more] }));
  useEffect(() => () => running.current?.cancel(), []);
  const generate = async (form: FormData) => {
    if (running.current) return;
    setOutcome({ isRunning: true, problems: [] });
    try {
      running.current = run(request(form), ({ diagnostic, ...rest }) =>
        update(rest, ...(diagnostic ? [diagnostic] : [])),
      );
      await running.current.result;
    } catch (error) {
      update({}, { severity: "error", code: "refused", message: (error as Error).message });
    }
    running.current = null;
    update({ isRunning: false });
  };
  const stop = () => {
    running.current?.cancel();
    update({ isCancelled: true });
  };
  const onOpen = (path: string) => {
    onClose();
    open(path).catch(complain);
  };
  return (
    <Dialog title={title} onClose={onClose} onSubmit={generate}>
      {children}
      {outcome && <Report outcome={outcome} onOpen={onOpen} />}
      <footer>
        {outcome?.isRunning ? (
          <Button label="Stop" onClick={stop} />
        ) : (
          <Button label="Close" onClick={() => onClose()} />
        )}
        <Button label="Generate" kind="primary" disabled={outcome?.isRunning} submits />
      </footer>
    </Dialog>
  );
}
