// Checks that are under way, and their answers.
import { signal } from "@preact/signals";
import type { Answer, LibraryEvent, Located, Progress } from "../library";
import { type Call, start } from "../server";
import type { Document } from "../workspace/document";
import type { Listed } from "./sheet";

export interface Result {
  answer: Answer;
  fingerprint: string;
  settings: [string, string][];
  /** The trace as a scenario of statecharts. */
  scenario?: string;
}

export interface Options {
  timeout?: number;
  seed?: number;
  alpha?: number;
  epsilon?: number;
  splits?: boolean;
  trace?: string;
  period?: string;
}

/** Beside the model. */
export function traceFolder({ path }: Document): string {
  return `${path.slice(0, path.lastIndexOf("/") + 1)}trace`;
}

function requestOf(document: Document, { timeout, trace, ...rest }: Options) {
  const isChart = document.language === "statecharts" || document.language === "yakindu";
  return {
    model: document.path,
    task: { check: { property_files: [], properties: [], only: [] } },
    settings: document.settings.peek(),
    limits: { timeout },
    ...(trace && { search: { trace } }),
    ...(isChart && { trace_files: "get", trace_folder: traceFolder(document) }),
    ...rest,
  };
}

export class Checks {
  /** By the keys of their queries. */
  readonly results = signal(new Map<string, Result>());
  readonly waiting = signal(new Map<string, { call: Call<null>; progress?: Progress }>());
  /** What has kept the last check from answering. */
  readonly obstacles = signal<Located[]>([]);

  constructor(private readonly document: Document) {}

  async run(wanted: string[], options: Options) {
    const keys = wanted.filter((key) => !this.waiting.peek().has(key));
    const request = requestOf(this.document, options);
    const [errors, scenarios] = [[] as Located[], new Map<number, string>()];
    let listed: Listed | undefined;
    let hasAnswered = false;
    const open = () => listed?.queries.filter(({ key }) => this.waiting.peek().get(key)?.call === call) ?? [];
    const onEvent = (event: LibraryEvent & { listed?: Listed }) => {
      const { answer, progress, diagnostic, trace_file: file } = event;
      listed = event.listed ?? listed;
      if (diagnostic?.severity === "error") errors.push(diagnostic);
      if (file) scenarios.set(file.index, file.contents);
      if (progress) {
        // Statistical queries run one by one, after the others, which share their searches.
        const asked = open().filter(({ index }) => index !== null);
        const about = progress.estimate ? asked.slice(0, 1) : asked;
        this.waiting.value = new Map([
          ...this.waiting.peek(),
          ...about.map(({ key }) => [key, { call, progress }] as const),
        ]);
      }
      const key = listed?.queries.find(({ index }) => index === answer?.index)?.key;
      if (!answer || !listed || key === undefined) return;
      const { fingerprint } = listed;
      const result = { answer, fingerprint, settings: request.settings, scenario: scenarios.get(answer.index) };
      this.results.value = new Map(this.results.peek()).set(key, result);
      this.release(call, [key]);
      hasAnswered = true;
    };
    const call: Call<null> = start("queries.check", { request, keys }, onEvent);
    this.obstacles.value = [];
    this.waiting.value = new Map([...this.waiting.peek(), ...keys.map((key) => [key, { call }] as const)]);
    try {
      await call.result;
    } finally {
      if (!hasAnswered || open().some(({ index }) => index !== null)) this.obstacles.value = errors;
      this.release(call, keys);
    }
  }

  private release(call: Call<null>, keys: string[]) {
    this.waiting.value = new Map(
      [...this.waiting.peek()].filter(([key, one]) => one.call !== call || !keys.includes(key)),
    );
  }

  stop() {
    this.waiting.peek().forEach(({ call }) => call.cancel());
  }
}
