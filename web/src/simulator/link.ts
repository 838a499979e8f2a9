// One open model on the server. Each command gets one reply, in order.
import type { Located } from "../library";
import { type Call, start } from "../server";
import type { Pairs, Reply } from "./messages";

export class Link {
  /** It is nothing if the model cannot be run. */
  readonly greeting: Promise<Reply | null>;
  /** The errors with which it has ended. */
  readonly ended: Promise<Located[]>;
  private readonly call: Call<Located[]>;
  private waiting: ((reply: Reply | null) => void)[] | null = [];

  constructor(path: string, settings: Pairs) {
    this.greeting = this.next();
    const seed = Math.floor(Math.random() * 2 ** 32);
    this.call = start("simulation.open", { path, settings, seed }, (reply: Reply) => this.waiting?.shift()?.(reply));
    this.ended = this.call.result
      .catch(({ message }: Error): Located[] => [{ severity: "error", code: "server", message }])
      .finally(() => this.hangUp());
  }

  /** Gives nothing once the link is closed. */
  ask(command: unknown): Promise<Reply | null> {
    this.call.send(command);
    return this.next();
  }

  close() {
    this.call.cancel();
    this.hangUp();
  }

  private next(): Promise<Reply | null> {
    return new Promise((resolve) => (this.waiting ? this.waiting.push(resolve) : resolve(null)));
  }

  private hangUp() {
    this.waiting?.forEach((resolve) => resolve(null));
    this.waiting = null;
  }
}
