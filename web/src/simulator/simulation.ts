// The state of one simulator. The server has the same run, unless a trace is only being shown.
import { batch, signal } from "@preact/signals";
import type { Located, Trace } from "../library";
import { call } from "../server";
import { download } from "../ui/download";
import { complain } from "../ui/overlays";
import type { Document, Replay } from "../workspace/document";
import { nameOf } from "../workspace/languages";
import { Link } from "./link";
import type { Cast, Order, Outlook, Pairs, Reply, Step } from "./messages";
import { NO_TRACE, changed } from "./traces";

export class Simulation {
  readonly trace = signal(NO_TRACE);
  readonly row = signal(0);
  readonly cast = signal<Cast | null>(null);
  /** That of the row, or for a moment of the one before. */
  readonly outlook = signal<Outlook | null>(null);
  /** The option that has been picked, and what it would do to statecharts. */
  readonly selected = signal<number | null>(null);
  readonly preview = signal<Trace | null>(null);
  /** What the trace is the answer to, until it is changed. */
  readonly title = signal("");
  readonly notice = signal("");
  readonly errors = signal<Located[]>([]);
  readonly isReadOnly = signal(false);
  readonly isSymbolic = signal(false);
  /** The member whose disabled transitions are explained, and the edge that is pointed at. */
  readonly explained = signal("");
  readonly pointed = signal<number | undefined>(undefined);
  /** What random steps are being taken for. */
  readonly wandering = signal<{ isPlay: boolean } | null>(null);
  readonly stepsPerSecond = signal(4);
  readonly settings = signal<Pairs>([]);
  private link: Link | null = null;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(readonly document: Document) {}

  get lastRow() {
    return this.trace.value.times.length - 1;
  }

  /** Commands wait for each other, so that each is about the run as it is shown. */
  private enqueue<T>(work: () => Promise<T>): Promise<T | void> {
    return (this.queue = this.queue.then(work).catch(complain)) as Promise<T | void>;
  }

  private async ask(order: Order): Promise<Reply | null> {
    const focus = { is_symbolic: this.isSymbolic.value, explained: this.explained.value };
    return (await this.link?.ask({ row: this.row.value, order, focus })) ?? null;
  }

  private adopt({ change, outlook }: Reply, row = outlook?.row ?? 0) {
    batch(() => {
      if (change) [this.trace.value, this.row.value] = [changed(this.trace.value, change), row];
      if (outlook?.row === this.row.value) this.outlook.value = outlook;
      if (change) this.unselect();
    });
  }

  private unselect() {
    [this.selected.value, this.preview.value, this.pointed.value] = [null, null, undefined];
  }

  private async connect(settings: Pairs): Promise<Reply | null> {
    const link = (this.link = new Link(this.document.path, settings));
    void link.ended.then((errors) => {
      if (link !== this.link) return;
      const silent: Located = { severity: "error", code: "simulation", message: "the model cannot be run" };
      [this.link, this.outlook.value, this.errors.value] = [null, null, errors.length ? errors : [silent]];
    });
    const greeting = await link.greeting;
    batch(() => {
      [this.settings.value, this.cast.value, this.outlook.value] = [settings, greeting?.cast ?? null, null];
      const members = greeting?.cast?.members ?? [];
      if (greeting) this.errors.value = [];
      if (greeting && !members.includes(this.explained.value)) this.explained.value = members[0] ?? "";
    });
    return greeting;
  }

  close() {
    this.link?.close();
    [this.link, this.wandering.value] = [null, null];
  }

  /** Opens the model as it is now, and keeps as much of the run as it can still do. */
  reopen() {
    this.close();
    void this.enqueue(async () => {
      this.close();
      const [trace, row, steps] = [this.trace.value, this.row.value, this.lastRow];
      const greeting = await this.connect(this.document.settings.value);
      if (!greeting || this.isReadOnly.value) return;
      const reply = steps > 0 ? await this.ask({ follow: { trace, is_loose: true } }) : greeting;
      if (!reply?.change) return;
      const kept = reply.change.rows.times.length - 1;
      this.adopt(reply, Math.min(row, kept));
      this.title.value = "";
      const extent = reply.refusal ? `${kept} of ${steps} steps are kept (${reply.refusal})` : "The run still replays";
      this.notice.value = steps > 0 ? `The model has been read again. ${extent}.` : "";
      await this.refresh();
    });
  }

  replay({ trace, title, row, settings }: Replay, notice = "") {
    this.close();
    void this.enqueue(async () => {
      this.close();
      const reply = (await this.connect(settings)) && (await this.ask({ follow: { trace, is_loose: false } }));
      const isWhole = !!reply && !reply.refusal;
      const why = reply?.refusal ? ` (${reply.refusal})` : "";
      batch(() => {
        const shown = Math.max(0, Math.min(row, trace.times.length - 1));
        this.adopt({ change: isWhole ? reply.change : { from: 0, rows: trace } }, shown);
        [this.title.value, this.isReadOnly.value] = [title, !isWhole];
        this.notice.value = isWhole ? notice : `This trace can be viewed, but not continued${why}.`;
      });
      await this.refresh();
    });
  }

  private async refresh() {
    const reply = this.isReadOnly.value ? null : await this.ask("look");
    if (reply) this.adopt(reply);
    if (reply?.refusal) complain(reply.refusal);
  }

  /** Asks again about the row, since what is wanted of it has changed. */
  look() {
    this.unselect();
    this.outlook.value &&= { ...this.outlook.value, row: -1 };
    void this.enqueue(async () => this.outlook.value?.row === this.row.value || this.refresh());
  }

  goTo(row: number) {
    batch(() => {
      [this.wandering.value, this.row.value] = [null, Math.max(0, Math.min(row, this.lastRow))];
      this.look();
    });
  }

  /** Tells whether the run has changed. */
  private async change(order: Order): Promise<boolean> {
    const reply = await this.ask(order);
    if (reply?.refusal) complain(reply.refusal);
    batch(() => {
      if (reply) this.adopt(reply);
      if (reply?.change) [this.title.value, this.notice.value, this.isReadOnly.value] = ["", "", false];
    });
    return !!reply?.change && !reply.refusal;
  }

  /** Picks an option. One that is asked for while others are on their way would be about another row. */
  select(step: Step, hasPreview: boolean) {
    this.selected.value = step.option;
    if (!hasPreview) return;
    void this.enqueue(async () => {
      const reply = this.selected.value === step.option ? await this.ask({ preview: step }) : null;
      if (this.selected.value === step.option) this.preview.value = reply?.preview ?? null;
    });
  }

  /** A position among the options means nothing once there are others, so the step is then dropped. */
  take(step: Step) {
    const shown = this.outlook.value;
    this.wandering.value = null;
    return this.enqueue(
      async () => shown === this.outlook.value && shown?.row === this.row.value && this.change({ take: step }),
    );
  }

  wait(delay: string) {
    return this.enqueue(() => this.change({ wait: delay }));
  }

  restart(values: Pairs = []) {
    this.wandering.value = null;
    const isForeign = JSON.stringify(this.settings.value) !== JSON.stringify(this.document.settings.value);
    if (this.link && !isForeign) return void this.enqueue(() => this.change({ restart: values }));
    [this.trace.value, this.row.value, this.isReadOnly.value] = [NO_TRACE, 0, false];
    this.reopen();
  }

  /** Takes that many random steps at once, or else plays them until it is stopped. */
  async wander(steps?: number) {
    const walk = (this.wandering.value = { isPlay: steps === undefined });
    for (let left = steps ?? Infinity; left > 0 && this.wandering.value === walk;) {
      const [before, start, order] = [this.row.value, performance.now(), { random: walk.isPlay ? 1 : left }];
      if (!(await this.enqueue(async () => this.wandering.value === walk && this.change(order)))) break;
      left -= this.row.value - before;
      const rest = start + 1000 / this.stepsPerSecond.value - performance.now();
      if (walk.isPlay) await new Promise((resolve) => setTimeout(resolve, rest));
    }
    if (this.wandering.value === walk) this.wandering.value = null;
  }

  save(format: string) {
    void this.enqueue(async () => {
      const reply = await this.ask({ save: format });
      if (!reply?.file) throw new Error(reply?.refusal ?? "the model is not open");
      download(`${nameOf(this.document.path).replace(/\.\w+$/, "")}-trace.${format}`, reply.file);
    });
  }

  async load(file: File) {
    const [{ name }, text, settings] = [file, await file.text(), this.document.settings.value];
    type Loaded = { trace: Trace | null; complaint: string | null };
    const { trace, complaint } = await call<Loaded>("simulation.load", {
      path: this.document.path,
      settings,
      name,
      text,
    });
    if (!trace) throw new Error(`${name} cannot be loaded: ${complaint ?? "it has no run"}`);
    this.replay(
      { trace, title: name, row: 0, settings },
      complaint ? `It does not replay to its end: ${complaint}.` : "",
    );
  }
}
