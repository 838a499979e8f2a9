// The queries of a model, each with its answer.
import "./verifier.css";
import { ListPlus, Play, Settings2, Square, WandSparkles } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { complain } from "../ui/overlays";
import { Split } from "../ui/Split";
import type { Document } from "../workspace/document";
import { ProblemList } from "../workspace/ProblemList";
import { Checks, type Options } from "./checks";
import { askOptions } from "./OptionsDialog";
import { askPattern } from "./PatternBuilder";
import { QueryDetail } from "./QueryDetail";
import { QueryRow } from "./QueryRow";
import { type Query, Sheet } from "./sheet";
import { Typing } from "./typing";

const NEW = -1;

export function Verifier({ document }: { document: Document }) {
  const [sheet, checks, typing] = useMemo(
    () => [new Sheet(document), new Checks(document), new Typing(document)],
    [document],
  );
  const [[row, visit], select] = useState([typing.of(undefined).formula ? NEW : 0, 0]);
  const [options, setOptions] = useState<Options>({});
  useEffect(() => sheet.follow(), [sheet]);
  useEffect(() => () => checks.stop(), [checks]);
  const listed = sheet.listed.value;
  if (sheet.failure.value) return <p class="empty">The queries cannot be listed: {sheet.failure.value}</p>;
  if (!listed) return null;

  const { queries, file } = listed;
  const shown = row === NEW ? NEW : Math.min(row, queries.length - 1);
  const show = (other: number) => select(([, count]) => [other, count + 1]);
  const check = async (rows?: number[]) => {
    await document.expected;
    const all = (await sheet.settled())?.queries ?? [];
    const keys = all.filter((_, at) => rows?.includes(at) ?? true).map(({ key }) => key);
    await checks.run(keys, options).catch(complain);
  };
  /** Gives the row of the new query. */
  const add = async (formula: string, comment: string) => {
    const before = (await sheet.settled())?.queries ?? [];
    await sheet.change({ add: { formula, comment } });
    const after = (await sheet.settled())?.queries ?? [];
    return after.findIndex(({ key }, at) => key !== before[at]?.key);
  };
  const addPattern = async () => {
    const built = await askPattern(document);
    if (!built) return;
    const added = await add(built.formula, built.sentence);
    show(added);
    await check([added]);
  };
  const move = async (query: Query, step: number) => {
    const { position } = query;
    const others = queries.filter((other) => other.position !== null && (other.position - position!) * step > 0);
    const other = others.at(step > 0 ? 0 : -1);
    if (!other) return;
    await sheet.change({ swap: { position: position!, with: other.position! } }, query, other);
    await sheet.settled();
    show(queries.indexOf(other));
  };
  const state = (query: Query) => {
    const result = checks.results.value.get(query.key);
    const isStale = sheet.isBehind.value || result?.fingerprint !== listed.fingerprint;
    return { document, query, result, isStale, waiting: checks.waiting.value.get(query.key) };
  };
  const selected = queries[shown];
  /** Gives the row of what was typed. */
  const commit = async (formula: string, comment: string) => {
    let written = shown;
    if (selected) await sheet.change({ set: { position: selected.position!, formula, comment } }, selected);
    else written = await add(formula, comment);
    typing.written(selected, { formula, comment }, (await sheet.settled())?.queries[written]);
    select(([now, count]) => [count === visit ? written : now, count]);
    return written;
  };
  return (
    <>
      <div class="toolbar">
        <Button
          label="Check all"
          icon={Play}
          kind="primary"
          disabled={queries.length === 0}
          onClick={() => void check()}
        />
        {checks.waiting.value.size > 0 && <Button label="Stop" icon={Square} onClick={() => checks.stop()} />}
        {file && <Button label="Add a query" icon={ListPlus} kind="quiet" onClick={() => show(NEW)} />}
        {file && (
          <Button
            label="From a pattern…"
            icon={WandSparkles}
            kind="quiet"
            onClick={() => addPattern().catch(complain)}
          />
        )}
        <span class="fill" />
        {file && file !== document.path && <span class="dim cut">Kept in {file}</span>}
        <Button
          label="Options…"
          icon={Settings2}
          kind="quiet"
          pressed={Object.keys(options).length > 0}
          onClick={async () => setOptions((await askOptions(document, options)) ?? options)}
        />
      </div>
      {checks.obstacles.value.length > 0 && (
        <div class="obstacles scroll" role="alert">
          <ProblemList problems={checks.obstacles.value} />
        </div>
      )}
      <Split size="50%">
        <ul class="answers scroll fill" aria-label="Queries">
          {queries.map((query, at) => (
            <QueryRow
              {...state(query)}
              isSelected={at === shown}
              onSelect={() => at !== shown && show(at)}
              onCheck={() => void check([at])}
              onMove={(step) => move(query, step).catch(complain)}
              onRemove={() => sheet.change({ remove: { position: query.position! } }, query).catch(complain)}
            />
          ))}
          {queries.length === 0 && (
            <li class="empty">
              {file
                ? "Nothing is asked of this model yet. Type a query, or build one from a pattern."
                : "No requirement was found. The model may have an error, or need its constants."}
            </li>
          )}
        </ul>
        {(selected ?? file) ? (
          <QueryDetail
            key={visit}
            document={document}
            file={file}
            state={selected && state(selected)}
            typing={typing}
            onCommit={commit}
            onCheck={(at) => void check([at ?? shown])}
          />
        ) : null}
      </Split>
    </>
  );
}
