// Values for constants and placeholders that stand in for those of the file.
import { Plus, SlidersHorizontal, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { Dialog, show } from "../ui/overlays";
import type { Document } from "./document";

type Pairs = [string, string][];

export function PairEditor({ pairs, onChange }: { pairs: Pairs; onChange: (pairs: Pairs) => void }) {
  return (
    <div class="field">
      {pairs.map(([name, value], position) => (
        <div class="row">
          <input
            class="mono fill"
            aria-label="Constant"
            placeholder="name"
            value={name}
            onInput={(event) => onChange(pairs.with(position, [event.currentTarget.value, value]))}
          />
          =
          <input
            class="mono fill"
            aria-label="Value"
            placeholder="value"
            value={value}
            onInput={(event) => onChange(pairs.with(position, [name, event.currentTarget.value]))}
          />
          <Button
            label="Remove the constant"
            icon={X}
            isCompact
            onClick={() => onChange(pairs.toSpliced(position, 1))}
          />
        </div>
      ))}
      <div>
        <Button label="Set a constant" icon={Plus} kind="quiet" onClick={() => onChange([...pairs, ["", ""]])} />
      </div>
    </div>
  );
}

export function filled(pairs: Pairs): Pairs {
  return pairs
    .map(([name, value]): [string, string] => [name.trim(), value.trim()])
    .filter(([name, value]) => name && value);
}

function SettingsDialog({ initial, close }: { initial: Pairs; close: (pairs?: Pairs) => void }) {
  const [pairs, setPairs] = useState<Pairs>(initial.length > 0 ? initial : [["", ""]]);
  return (
    <Dialog title="Constants" action="Apply" onClose={close} onSubmit={() => close(filled(pairs))}>
      <p class="dim">These replace constants and fill placeholders, without changing the file.</p>
      <PairEditor pairs={pairs} onChange={setPairs} />
    </Dialog>
  );
}

export function Settings({ document }: { document: Document }) {
  const pairs = document.settings.value;
  const ask = async () =>
    (document.settings.value =
      (await show<Pairs>((close) => <SettingsDialog initial={pairs} close={close} />)) ?? pairs);
  const label = pairs.map((pair) => pair.join("=")).join(", ") || "Constants";
  return <Button label={label} icon={SlidersHorizontal} kind="quiet" pressed={pairs.length > 0} onClick={ask} />;
}
