// A redundant system: its diagram, its matrix, and a counterexample played on the diagram.
import "./system.css";
import { Pause, Play, Square } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Answer, LibraryEvent, Located } from "../library";
import { type Call, call, run } from "../server";
import { Button } from "../ui/Button";
import { complain } from "../ui/overlays";
import { Split } from "../ui/Split";
import { valueAt } from "../waves/painting";
import type { Document } from "../workspace/document";
import { ProblemList } from "../workspace/ProblemList";
import { fingerprint } from "../workspace/problems";
import { revision } from "../workspace/workspace";
import { type Block, BlockDiagram } from "./BlockDiagram";
import { Causes, type Moment } from "./Causes";
import { Matrix, type Row, type Scenario, titleOf } from "./Matrix";
import { UnitPanel } from "./UnitPanel";

const STEP_MILLISECONDS = 900;
/** A larger system starts with only its units, and the inputs and outputs that a counterexample is about. */
const MOST_BLOCKS = 40;

const pairsOf = ({ failing }: Scenario) =>
  new Map(
    failing
      .split(" ")
      .filter(Boolean)
      .map((pair) => pair.split("=") as [string, string]),
  );

export function SystemView({ document }: { document: Document }) {
  const [[blocks, setBlocks], [failures, setFailures]] = [
    useState<Block[] | string>(""),
    useState<Record<string, string>>({}),
  ];
  const [[rows, setRows], [errors, setErrors]] = [useState<Row[]>([]), useState<Located[]>([])];
  const [[running, setRunning], [selected, select]] = [useState<Call<null>>(), useState<string>()];
  const [played, setPlayed] = useState<{ title: string; scenario: Scenario; answer: Answer }>();
  const [[step, setStep], [isPlaying, setPlaying], isCurrent] = [
    useState(0),
    useState(false),
    useRef((): boolean => true),
  ];
  const [trail, setTrail] = useState<Moment[]>([]);
  const [settings, isShown, trace] = [document.settings.value, document.mode.value === "System", played?.answer.trace];
  useEffect(() => {
    let isLatest = isShown;
    const show = (found: typeof blocks) => isLatest && setBlocks(found);
    if (isShown)
      call<Block[]>("library.blocks", { path: document.path, settings }).then(show, (error: Error) =>
        show(error.message),
      );
    return () => void (isLatest = false);
  }, [document, settings, isShown, revision.value]);
  useEffect(() => () => running?.cancel(), [running]);
  useEffect(() => {
    if (!isPlaying || !trace) return;
    const timer = setInterval(
      () => setStep((now) => (now + 1 < trace.times.length ? now + 1 : (trace.loop ?? -1) + 1)),
      STEP_MILLISECONDS,
    );
    return () => clearInterval(timer);
  }, [isPlaying, trace]);
  const columns = useMemo(() => new Map(trace?.columns.map((column) => [column.name, column])), [trace]);
  const [asksEnds, setAsksEnds] = useState<boolean>();
  const showsEnds = asksEnds ?? blocks.length <= MOST_BLOCKS;
  const drawn = useMemo(() => {
    const isNamed = ({ name }: Block) => columns.get(name)?.relevance === "named";
    return typeof blocks === "string" ? [] : blocks.filter((one) => showsEnds || one.kind === "unit" || isNamed(one));
  }, [blocks, showsEnds, columns]);
  if (typeof blocks === "string")
    return <p class="empty">{blocks && `${blocks}. Placeholders and delays are set under Constants.`}</p>;

  const groups = [...Map.groupBy(blocks, ({ group }) => group)].filter(([group]) => group !== null) as [
    string,
    Block[],
  ][];
  const check = (only: number[], options: object, onEvent: (event: LibraryEvent) => void) => {
    setErrors([]);
    const started = run(
      { model: document.path, task: { check: { property_files: [], properties: [], only } }, settings, ...options },
      (event) => {
        const { diagnostic } = event;
        if (diagnostic?.severity === "error") setErrors((earlier) => [...earlier, diagnostic]);
        onEvent(event);
      },
    );
    setRunning(started);
    started.result.catch(complain).finally(() => setRunning((now) => (now === started ? undefined : now)));
  };
  const checkAll = () => {
    isCurrent.current = fingerprint(document);
    setRows([]);
    setPlayed(undefined);
    check([], { failures: Object.entries(failures).filter(([, which]) => which) }, ({ planned, answer }) => {
      if (planned) setRows(planned.map(([index, text]) => ({ index, text })));
      if (answer) setRows((earlier) => earlier.map((row) => (row.index === answer.index ? { ...row, answer } : row)));
    });
  };
  // The matrix has no trace for a cell that follows from another, so the cell is checked by itself.
  const play = ({ index, text }: Row, scenario: Scenario) => {
    const options = {
      failures: groups.map(([group]) => [group, pairsOf(scenario).get(group) ?? "none"]),
      viewpoint: scenario.viewpoint,
    };
    check([index], options, ({ answer }) => {
      if (!answer) return;
      setPlayed({ title: `${text}: ${answer.wording}`, scenario, answer });
      setStep(0);
      setTrail([]);
    });
  };
  const value = (signal: string) => columns.get(signal) && valueAt(columns.get(signal)!.changes, step);
  const hasFailed = ({ group, division }: Block) => {
    const which = played && pairsOf(played.scenario).get(group ?? "");
    return which === "all" || (which?.split(",").includes(String(division)) ?? false);
  };
  const follow = (moments: Moment[]) => {
    const last = moments.at(-1);
    setTrail(moments);
    if (!last) return;
    setPlaying(false);
    setStep(last.step);
    select((now) => blocks.find(({ name }) => name === last.signal.split(".")[0])?.name ?? now);
  };
  const [block, isStale] = [blocks.find(({ name }) => name === selected), rows.length > 0 && !isCurrent.current()];
  return (
    <>
      <div class="toolbar">
        {running ? (
          <Button label="Stop" icon={Square} onClick={() => running.cancel()} />
        ) : (
          <Button label="Check all" icon={Play} kind="primary" onClick={checkAll} />
        )}
        {groups.map(([group, members]) => (
          <label class="row dim">
            {group} fails
            <select
              value={failures[group] ?? ""}
              onChange={(event) => setFailures({ ...failures, [group]: event.currentTarget.value })}
            >
              {["", "none", "each", "all", ...new Set(members.map(({ division }) => String(division)))].map((which) => (
                <option value={which}>{which || "as stated"}</option>
              ))}
            </select>
          </label>
        ))}
        <Button
          label="All inputs and outputs"
          kind="quiet"
          pressed={showsEnds}
          onClick={() => setAsksEnds(!showsEnds)}
        />
        {isStale && <span class="warning">stale: the system has changed since</span>}
      </div>
      <Split stacked size="62%">
        <Split fixed="second" size={380}>
          <>
            <BlockDiagram
              blocks={drawn}
              value={value}
              hasFailed={hasFailed}
              isNamed={(signal) => columns.get(signal)?.relevance === "named"}
              selected={selected}
              onSelect={select}
            />
            {trace && (
              <div class="toolbar">
                <Button
                  label={isPlaying ? "Pause" : "Play"}
                  icon={isPlaying ? Pause : Play}
                  isCompact
                  onClick={() => setPlaying(!isPlaying)}
                />
                <input
                  type="range"
                  class="fill"
                  aria-label="Step"
                  max={trace.times.length - 1}
                  value={step}
                  onInput={(event) => setStep(event.currentTarget.valueAsNumber)}
                />
                Step {step} of {trace.times.length - 1}
                {trace.loop !== undefined && `; loops back to ${trace.loop}`}
              </div>
            )}
          </>
          <div class="detail panel scroll fill">
            {trace && trail.length > 0 && !isStale && (
              <Causes system={{ path: document.path, settings }} trace={trace} trail={trail} onFollow={follow} />
            )}
            {played && trail.length === 0 && (
              <section class="field" aria-label={`Counterexample, ${titleOf(played.scenario)}`}>
                <b>{played.title}</b>
                {played.answer.explanation?.map((line) => (
                  <p>{line}</p>
                ))}
              </section>
            )}
            {block ? (
              <UnitPanel
                block={block}
                columns={trace?.columns ?? []}
                value={value}
                onSelect={select}
                onAsk={(signal) => follow([{ signal, step }])}
              />
            ) : (
              <p class="dim">Click a block to see its signals, and a failing cell to play it.</p>
            )}
          </div>
        </Split>
        <div class="scroll fill" inert={isStale}>
          <ProblemList problems={errors} />
          {rows.length + errors.length === 0 && (
            <p class="empty">Check all shows each requirement in each scenario here.</p>
          )}
          {rows.length > 0 && <Matrix rows={rows} onPlay={(row, scenario) => !running && play(row, scenario)} />}
        </div>
      </Split>
    </>
  );
}
