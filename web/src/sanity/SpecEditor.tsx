// The checks that the model stores in its query `__spec`.
import { X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../server";
import { Button } from "../ui/Button";
import { complain } from "../ui/overlays";
import type { Document } from "../workspace/document";
import { useOwnWrites } from "../workspace/ownWrites";
import { PairEditor } from "../workspace/Settings";

interface StoredCheck {
  type: string;
  params?: Record<string, string>;
}

export interface Spec {
  constants?: Record<string, string>;
  time?: string;
  checks?: StoredCheck[];
}

interface Kind {
  name: string;
  claim: string;
  keys: string[];
}

const LABELS: Record<string, [label: string, usual: string]> = {
  condition: ["Condition", "such as x <= 5"],
  channel: ["Channel", "its name"],
  template: ["Receiving template", "its name"],
  "ignore-condition": ["Unless", "never"],
  time: ["Up to model time", "as below"],
  runs: ["Random runs", "1000"],
};

function CheckCard({
  check,
  kind,
  onChange,
}: {
  check: StoredCheck;
  kind?: Kind;
  onChange: (check?: StoredCheck) => void;
}) {
  const set = (key: string, value: string) => {
    const params = Object.entries({ ...check.params, [key]: value }).filter(([, given]) => given !== "");
    onChange({ ...check, params: Object.fromEntries(params) });
  };
  return (
    <fieldset class="condition field" aria-label={check.type}>
      <div class="row">
        <span class="fill">
          <code>{check.type}</code> <span class="dim">{kind?.claim}</span>
        </span>
        <Button label="Remove the check" icon={X} isCompact onClick={() => onChange()} />
      </div>
      {kind?.keys.map((key) =>
        key === "check_type" ? (
          <label class="parameter">
            <span>Method</span>
            <select value={check.params?.[key] ?? "symbolic"} onChange={(event) => set(key, event.currentTarget.value)}>
              <option value="symbolic">exhaustive search</option>
              <option value="concrete">random runs</option>
              <option value="concolic" hidden>
                exhaustive search
              </option>
            </select>
          </label>
        ) : (
          <label class="parameter">
            <span>{LABELS[key]?.[0] ?? key}</span>
            <input
              class="mono"
              placeholder={LABELS[key]?.[1]}
              value={check.params?.[key] ?? ""}
              onInput={(event) => set(key, event.currentTarget.value)}
            />
          </label>
        ),
      )}
    </fieldset>
  );
}

export function SpecEditor({ document }: { document: Document }) {
  const [kinds, setKinds] = useState<Kind[]>([]);
  /** The constants as they are typed, half-filled ones too. A text says why nothing can be read. */
  const [state, setState] = useState<{ spec: Spec; pairs: [string, string][] } | string>();
  const own = useOwnWrites();
  const [text, isShown] = [document.text.value, document.mode.value === "Sanity"];
  useEffect(() => void call<Kind[]>("sanity.checks", null).then(setKinds, complain), []);
  useEffect(() => {
    const isNews = () => text === document.text.peek() && !own.cover(text);
    if (!isShown || !isNews()) return;
    own.forget();
    const show = (fresh: typeof state) => isNews() && setState(fresh);
    call<Spec>("sanity.stored", text).then(
      (spec) => show({ spec, pairs: Object.entries(spec.constants ?? {}) }),
      (error: Error) => show(error.message),
    );
  }, [text, isShown, document, own]);
  if (typeof state !== "object") return <p class="empty">{state}</p>;

  const { spec, pairs } = state;
  const checks = spec.checks ?? [];
  const store = (change: Partial<Spec>, typed = pairs) => {
    const fresh = { ...spec, ...change, constants: Object.fromEntries(typed.filter(([name, value]) => name && value)) };
    setState({ spec: fresh, pairs: typed });
    const write = (before: string) => call<string>("sanity.store", [before, fresh]);
    own.track(document, document.transform(write, "spec"));
  };
  const add = (select: HTMLSelectElement) => {
    store({ checks: [...checks, { type: select.value }] });
    select.value = "";
  };
  return (
    <section class="detail panel scroll fill" aria-label="Your checks">
      <h3 class="heading">Your checks</h3>
      <p class="dim">They run after the usual ones, and are kept in the model.</p>
      {checks.map((check, at) => (
        <CheckCard
          check={check}
          kind={kinds.find(({ name }) => name === check.type)}
          onChange={(changed) => store({ checks: changed ? checks.with(at, changed) : checks.toSpliced(at, 1) })}
        />
      ))}
      <select aria-label="Add a check" onChange={(event) => add(event.currentTarget)}>
        <option value="">Add a check…</option>
        {kinds
          .toSorted((one, other) => other.keys.length - one.keys.length)
          .map(({ name, claim }) => (
            <option value={name}>
              {name}: {claim}
            </option>
          ))}
      </select>
      <h3 class="heading">For your checks</h3>
      <label class="parameter">
        <span>Limit on model time</span>
        <input
          class="mono"
          placeholder="none"
          value={spec.time ?? ""}
          onInput={(event) => store({ time: event.currentTarget.value || undefined })}
        />
      </label>
      <PairEditor pairs={pairs} onChange={(typed) => store({}, typed)} />
    </section>
  );
}
