// A run of the sanity checks.
import { computed, signal } from "@preact/signals";
import type { Answer, LibraryEvent, Located, Trace } from "../library";
import { type Call, call, run } from "../server";
import type { Document } from "../workspace/document";
import { rangeOf } from "../workspace/places";
import { fingerprint } from "../workspace/problems";
import type { Spec } from "./SpecEditor";

export interface Check {
  title: string;
  answer?: Answer;
  findings: Located[];
  /** Traces of single findings, each with its message. */
  illustrations: [string, Trace][];
  /** The constants that it ran with. */
  settings: [string, string][];
}

export class Lint {
  readonly checks = signal<Check[]>([]);
  readonly errors = signal<Located[]>([]);
  readonly running = signal<Call<null> | null>(null);
  private readonly seen = signal<() => boolean>(() => true);
  readonly isStale = computed(() => !this.seen.value());

  constructor(private readonly document: Document) {}

  async run(seconds: number) {
    const { document } = this;
    await document.settled();
    const [text, settings] = [document.text.peek(), document.settings.peek()];
    const stored = document.language === "automata" ? await call<Spec>("sanity.stored", text).catch(() => null) : null;
    const varied = Object.entries({ ...stored?.constants, ...Object.fromEntries(settings) });
    let [findings, illustrations]: [Located[], [string, Trace][]] = [[], []];
    const onEvent = ({ planned, diagnostic, illustration, answer }: LibraryEvent) => {
      if (planned) {
        // The stored checks come last, and only they have the stored constants.
        const firstStored = planned.length - (stored?.checks?.length ?? 0);
        const fresh = (title: string, at: number) => ({ title, findings: [], illustrations: [], settings: at < firstStored ? settings : varied });
        [this.checks.value, findings] = [planned.map(([, title], at) => fresh(title, at)), []];
      }
      if (diagnostic?.severity === "error") this.errors.value = [...this.errors.peek(), diagnostic];
      else if (diagnostic) findings.push(diagnostic);
      if (illustration) illustrations.push([findings.at(-1)?.message ?? "", illustration]);
      const check = answer && this.checks.peek()[answer.index - 1];
      if (!check) return;
      this.checks.value = this.checks.peek().with(answer.index - 1, { ...check, answer, findings, illustrations });
      const placed = findings.map((one) => ({ ...one, range: one.file === document.path ? rangeOf(one, text) : undefined }));
      if (text === document.text.peek()) document.findings.value = [...document.findings.peek(), ...placed];
      [findings, illustrations] = [[], []];
    };
    [this.checks.value, this.errors.value, document.findings.value, this.seen.value] = [[], [], [], fingerprint(document)];
    const request = { model: document.path, task: { lint: { checks: [] } }, settings, limits: { timeout: seconds } };
    this.running.value = run(request, onEvent);
    await this.running.value.result.finally(() => (this.running.value = null));
  }

  stop() {
    this.running.peek()?.cancel();
  }
}
