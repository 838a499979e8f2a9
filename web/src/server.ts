// Calls to the server, over one socket. Each may send events before its result, and take messages while it runs.
import { signal } from "@preact/signals";
import type { LibraryEvent, Request } from "./library";

export interface Call<Result> {
  result: Promise<Result>;
  /** The call still ends with a result. */
  cancel(): void;
  send(message: unknown): void;
}

interface Pending {
  onEvent?: (event: never) => void;
  resolve(result: never): void;
  reject(error: Error): void;
}

/** The server's refusal, or the loss of the connection. */
export class ServerError extends Error {}

const RETRY_MILLISECONDS = 1000;
const TAKEN_OVER = 4000;

export const isConnected = signal(false);
/** By another page, since only one can edit the folder. */
export const isTakenOver = signal(false);
const pending = new Map<number, Pending>();
let [socket, lastId] = [connect(), 0];

function connect(): WebSocket {
  const fresh = new WebSocket(`ws://${location.host}${location.pathname}socket`);
  // The drafts may have changed since the connection was lost. Loading the page again joins them with ours.
  fresh.onopen = () => (lastId > 0 ? location.reload() : (isConnected.value = true));
  fresh.onmessage = ({ data }: MessageEvent<string>) => {
    const message = JSON.parse(data) as { id: number; event?: never; result: never; error?: string };
    const waiting = pending.get(message.id);
    if (message.event !== undefined) return waiting?.onEvent?.(message.event);
    pending.delete(message.id);
    if (message.error === undefined) waiting?.resolve(message.result);
    else waiting?.reject(new ServerError(message.error));
  };
  fresh.onclose = ({ code }) => {
    [isConnected.value, isTakenOver.value] = [false, code === TAKEN_OVER];
    pending.forEach(({ reject }) => reject(new ServerError("the server has stopped")));
    pending.clear();
    if (code !== TAKEN_OVER) setTimeout(() => (socket = connect()), RETRY_MILLISECONDS);
  };
  return fresh;
}

function post(message: object) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** The call sees every edit that has been made before it, saved or not. */
export function start<Result, Event = never>(
  method: string,
  params: unknown,
  onEvent?: (event: Event) => void,
): Call<Result> {
  const id = ++lastId;
  const result = new Promise<Result>((resolve, reject) => {
    if (isConnected.peek()) pending.set(id, { onEvent, resolve, reject });
    else reject(new ServerError("the server has stopped"));
  });
  post({ id, method, params });
  return { result, cancel: () => post({ id, cancel: true }), send: (message) => post({ id, message }) };
}

export function call<Result>(method: string, params: unknown): Promise<Result> {
  return start<Result>(method, params).result;
}

/** Carries out a request of the library. Generated files are written, but never over somebody's work. */
export function run(request: Request, onEvent: (event: LibraryEvent) => void): Call<null> {
  return start("library.run", request, onEvent);
}
