// A run of the sanity checks.
import { computed, signal } from "@preact/signals";
import type { Answer, LibraryEvent, Located, Trace } from "../library";
import { type Call, run } from "../server";
import type { Document } from "../workspace/document";
import { rangeOf } from "../workspace/places";
import { fingerprint } from "../workspace/problems";

export interface Check {
  title: string;
  answer?: Answer;
  findings: Located[];
  /** Traces of single findings, each with its message. */
  illustrations: [string, Trace][];
  /** Those of the request. */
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
    let [findings, illustrations]: [Located[], [string, Trace][]] = [[], []];
    const onEvent = ({ planned, diagnostic, illustration, answer }: LibraryEvent) => {
      if (planned) {
        const fresh = planned.map(([, title]) => ({ title, findings: [], illustrations: [], settings }));
        [this.checks.value, findings] = [fresh, []];
      }
      if (diagnostic?.severity === "error") this.errors.value = [...this.errors.peek(), diagnostic];
      else if (diagnostic) findings.push(diagnostic);
      if (illustration) illustrations.push([findings.at(-1)?.message ?? "", illustration]);
      const check = answer && this.checks.peek()[answer.index - 1];
      if (!check) return;
      this.checks.value = this.checks.peek().with(answer.index - 1, { ...check, answer, findings, illustrations });
      const placed = findings.map((one) => ({
        ...one,
        range: one.file === document.path ? rangeOf(one, text) : undefined,
      }));
      if (text === document.text.peek()) document.findings.value = [...document.findings.peek(), ...placed];
      [findings, illustrations] = [[], []];
    };
    [this.checks.value, this.errors.value, document.findings.value, this.seen.value] = [
      [],
      [],
      [],
      fingerprint(document),
    ];
    const request = { model: document.path, task: { lint: { checks: [] } }, settings, limits: { timeout: seconds } };
    this.running.value = run(request, onEvent);
    await this.running.value.result.finally(() => (this.running.value = null));
  }

  stop() {
    this.running.peek()?.cancel();
  }
}
