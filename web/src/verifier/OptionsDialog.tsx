import { Dialog, show } from "../ui/overlays";
import type { Document } from "../workspace/document";
import type { Options } from "./checks";

function read(form: FormData): Options {
  const given = [...form].filter(([, value]) => value !== "");
  const typed = (name: string, value: unknown) =>
    name === "splits" ? true : name === "trace" || name === "period" ? value : Number(value);
  return Object.fromEntries(given.map(([name, value]) => [name, typed(name, value)]));
}

export function askOptions({ language }: Document, options: Options): Promise<Options | undefined> {
  const number = (name: "timeout" | "seed" | "alpha" | "epsilon", label: string, usual: string, limits: object) => (
    <label class="field">
      <span>{label}</span>
      <input type="number" step="any" name={name} placeholder={usual} defaultValue={options[name]} {...limits} />
    </label>
  );
  const chance = { min: 1e-9, max: 0.999 };
  return show((close) => (
    <Dialog title="Options for checks" action="Apply" onClose={close} onSubmit={(form) => close(read(form))}>
      {number("timeout", "Give up on a query after this many seconds", "never", { min: 0.001, max: 1e7 })}
      {number("seed", "Seed of random choices", "0", { min: 0, max: 1e15, step: 1 })}
      {(language === "automata" || language === "timed") && (
        <>
          <label class="field">
            <span>Trace</span>
            <select name="trace">
              {["", "shortest", "fastest"].map((kind) => (
                <option value={kind} selected={kind === options.trace}>
                  {kind || "any"}
                </option>
              ))}
            </select>
          </label>
          {number("alpha", "Statistics: the chance of being wrong", "0.05", chance)}
          {number("epsilon", "Statistics: half the width of an interval", "0.05", chance)}
          <label class="row">
            <input type="checkbox" name="splits" defaultChecked={options.splits} /> Estimate rare events by splitting
          </label>
        </>
      )}
      {(language === "statecharts" || language === "yakindu") && (
        <label class="field">
          <span>Time from one cycle to the next</span>
          <input name="period" placeholder="such as 10ms or 0..2s" defaultValue={options.period} />
        </label>
      )}
    </Dialog>
  ));
}
