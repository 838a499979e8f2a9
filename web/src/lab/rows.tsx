// The rows of the lab: variables that can be painted, and requirements with their verdicts.
import { ChevronDown, ChevronRight, CircleCheck, CircleHelp, CircleX, Ellipsis } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { Value } from "../library";
import { Sentence } from "../requirements/Sentence";
import { call } from "../server";
import { Button } from "../ui/Button";
import { complain, menu, toast } from "../ui/overlays";
import { type Changes, type Wave, changeAt, extremes, isTrue, valueAt } from "../waves/painting";
import { ColumnRow } from "../waves/TraceWaves";
import { type Axis, type Touch, WaveRow } from "../waves/Waves";
import type { Bench, Judgement } from "./bench";
import { type Sketch, type Stroke, painted, withStroke } from "./sketch";

const NOTHING: Changes = [];
const USUAL_RANGE: [number, number] = [0, 10];

interface Props {
  bench: Bench;
  axis: Axis;
  sketch: Sketch;
}

export function VariableRow({ bench, axis, sketch, name, isBoolean }: Props & { name: string; isBoolean: boolean }) {
  const stroke = sketch.signals.find((one) => one.name === name) ?? { name, changes: NOTHING };
  const { changes } = stroke;
  const range = useMemo(() => extremes(changes, stroke.range ?? USUAL_RANGE), [changes, stroke.range]);
  const set = (change: Partial<Stroke>, group = "") =>
    bench.update((now) => withStroke(now, { ...stroke, ...change }), group);
  const onTouch = (first: Touch) => {
    const [group, [low, high]] = [`paint ${performance.now()}`, range];
    const grain = 10 ** Math.floor(Math.log10((high - low) / 10));
    const flipped = isTrue(valueAt(changes, first.step)) ? 0 : 1;
    let [drawn, last, lastValue] = [changes, first.step, undefined as Value | undefined];
    const draw = ({ step, level }: Touch) => {
      const value = isBoolean
        ? flipped
        : Number((Math.round((low + level * (high - low)) / grain) * grain).toPrecision(12));
      if (step === last && value === lastValue) return;
      drawn = isBoolean
        ? painted(changes, first.step, step, value)
        : painted(drawn, last + Math.sign(step - last), step, value);
      [last, lastValue] = [step, value];
      set({ changes: drawn }, group);
    };
    draw(first);
    return draw;
  };
  const step = Math.min(axis.cursor.value, sketch.length - 1);
  const type = ({ value, validity }: HTMLInputElement) => {
    const end = changes[changeAt(changes, step) + 1]?.[0] ?? sketch.length;
    // A number that a double cannot hold keeps its digits.
    if (value !== "" && validity.valid)
      set({ changes: painted(changes, step, end - 1, String(Number(value)) === value ? Number(value) : value) });
  };
  const bound = (at: 0 | 1, label: string) => (
    <input
      type="number"
      step="any"
      aria-label={`${label} of ${name}`}
      value={range[at]}
      onChange={({ currentTarget: { valueAsNumber: typed } }) =>
        Number.isFinite(typed) && set({ range: at ? [range[0], typed] : [typed, range[1]] })
      }
    />
  );
  const wave: Wave = isBoolean ? { kind: "boolean", changes } : { kind: "number", changes, range };
  return (
    <WaveRow axis={axis} length={sketch.length} name={name} wave={wave} onTouch={bench.log.value ? undefined : onTouch}>
      <code class="fill">{name}</code>
      {isBoolean ? (
        <output class="mono dim">{String(isTrue(valueAt(changes, step)))}</output>
      ) : (
        <>
          <input
            type="number"
            step="any"
            class="mono number"
            aria-label={`Value of ${name}`}
            title="From this step to the next change"
            value={String(valueAt(changes, step))}
            onChange={(event) => type(event.currentTarget)}
          />
          <span class="column bounds">
            {bound(1, "Top")}
            {bound(0, "Bottom")}
          </span>
        </>
      )}
    </WaveRow>
  );
}

interface RequirementProps extends Props {
  judgement: Judgement;
  isColoured: boolean;
  onAsk: (step: number) => void;
}

export function RequirementRow({ bench, axis, sketch, judgement, isColoured, onAsk }: RequirementProps) {
  const { position, verdict, values, inside, triggers, deadline, violation } = judgement;
  const [requirement, isUnfolded] = [bench.project.requirements[position], bench.unfolded.value.includes(position)];
  if (!requirement) return null;
  const { id } = requirement;
  const sample = async (holds: boolean) => {
    const found = await call<Sketch>("lab.sample", [bench.params(), position, holds]);
    bench.add({
      ...found,
      id: `${id} ${holds ? "satisfied" : "violated"}`,
      requirements: [id],
      tick: sketch.tick,
      expect: holds ? "holds" : "fails",
    });
  };
  const repair = async () => {
    const before = JSON.stringify(sketch);
    const mendings = await call<[number, string, Value][]>("lab.repair", [bench.params(), sketch, position]);
    if (JSON.stringify(bench.sketch.peek()) !== before) return toast("The trace has changed meanwhile.");
    const mend = (now: Sketch, [step, name, value]: [number, string, Value]) => {
      const stroke = now.signals.find((one) => one.name === name) ?? { name, changes: NOTHING };
      return withStroke(now, { ...stroke, changes: painted(stroke.changes, step, step, value) });
    };
    bench.update((now) => mendings.reduce(mend, now));
    toast(
      mendings.length === 1
        ? `${mendings[0]![1]} is changed at step ${mendings[0]![0]}.`
        : `${mendings.length} values are changed.`,
    );
  };
  const hide = () =>
    bench.update((now) => ({ ...now, requirements: now.requirements.filter((other) => other !== id) }));
  const actions = [
    { label: "Show me a satisfying trace", action: () => void sample(true).catch(complain) },
    { label: "Show me a violating trace", action: () => void sample(false).catch(complain) },
    ...(verdict === "fails" && !bench.log.value
      ? [{ label: "Repair with the fewest changes", action: () => void repair().catch(complain) }]
      : []),
    { label: "Hide", action: hide },
  ];
  const unfold = () =>
    (bench.unfolded.value = isUnfolded
      ? bench.unfolded.value.filter((other) => other !== position)
      : [...bench.unfolded.value, position]);
  const wave: Wave = {
    kind: "verdict",
    changes: values?.changes ?? NOTHING,
    inside: inside?.changes,
    triggers: triggers?.changes,
    deadline,
    violation,
  };
  const Icon = verdict ? { holds: CircleCheck, fails: CircleX }[verdict] : CircleHelp;
  return (
    <div class={`judged ${isColoured ? `is-${verdict}` : ""}`}>
      <WaveRow
        axis={axis}
        length={sketch.length}
        name={`Requirement ${id}`}
        wave={wave}
        onTouch={({ step }) => void onAsk(step)}
      >
        <Button
          label="Sub-formulas"
          icon={isUnfolded ? ChevronDown : ChevronRight}
          isCompact
          pressed={isUnfolded}
          onClick={unfold}
        />
        <span class="fill">
          <b>{id}</b> <Sentence requirement={requirement} />
          {!verdict && <span class="warning"> {judgement.explanation}</span>}
        </span>
        <Icon size={18} class={verdict ?? "unknown"} role="img" aria-label={verdict ?? "not judged"} />
        <Button label="More" icon={Ellipsis} isCompact onClick={(event) => menu(event, actions)} />
      </WaveRow>
      {judgement.parts.map((column) => (
        <ColumnRow axis={axis} length={sketch.length} column={column} />
      ))}
    </div>
  );
}
