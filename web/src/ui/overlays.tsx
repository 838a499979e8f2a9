// Dialogs, menus and messages, which any code can show and wait for.
import { signal } from "@preact/signals";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./Button";

const TOAST_MILLISECONDS = { info: 4000, error: 12000 };
const overlay = signal<VNode | null>(null);
const toasts = signal<{ text: string; kind: "info" | "error" }[]>([]);

export function toast(text: string, kind: "info" | "error" = "info") {
  const entry = { text, kind };
  toasts.value = [...toasts.value.filter((other) => other.text !== text), entry];
  setTimeout(() => (toasts.value = toasts.value.filter((other) => other !== entry)), TOAST_MILLISECONDS[kind]);
}

/** For `catch`. */
export function complain(error: unknown) {
  toast(error instanceof Error ? error.message : String(error), "error");
}

/** Shows something on top until it calls `close`, and gives what it has passed to that. */
export function show<Result>(make: (close: (result?: Result) => void) => VNode): Promise<Result | undefined> {
  return new Promise((resolve) => {
    const shown = (
      <Keyed key={Math.random()}>
        {make((result) => {
          if (overlay.peek() === shown) overlay.value = null;
          resolve(result);
        })}
      </Keyed>
    );
    overlay.value = shown;
  });
}

function Keyed({ children }: { children: ComponentChildren }) {
  return <>{children}</>;
}

interface DialogProps {
  title: string;
  /** The label of the main button. Without one, the content has its own. */
  action?: string;
  isReady?: boolean;
  onSubmit?: (form: FormData) => void;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, action, isReady = true, onSubmit, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    // What is typed replaces a name, but not its ending.
    const input = document.activeElement;
    if (input instanceof HTMLInputElement && input.type === "text")
      input.setSelectionRange(0, input.value.replace(/\.\w+$/, "").length);
  }, []);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onSubmit?.(new FormData(event.currentTarget as HTMLFormElement));
  };
  return (
    <dialog ref={dialog} aria-label={title} onClose={() => onClose()} onKeyDown={(event) => event.stopPropagation()}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        {action && (
          <footer>
            <Button label="Cancel" onClick={() => onClose()} />
            <Button label={action} kind="primary" disabled={!isReady} submits />
          </footer>
        )}
      </form>
    </dialog>
  );
}

export function askText(title: string, label: string, initial: string, action: string): Promise<string | undefined> {
  return show((close) => (
    <Dialog
      title={title}
      action={action}
      onClose={close}
      onSubmit={(form) => close(String(form.get("text")).trim() || undefined)}
    >
      <label class="field">
        <span>{label}</span>
        <input type="text" name="text" defaultValue={initial} autocomplete="off" spellcheck={false} required />
      </label>
    </Dialog>
  ));
}

/** Gives the label of the button that is chosen. The last is the main one. */
export function choose<Choice extends string>(
  title: string,
  text: string,
  choices: Choice[],
): Promise<Choice | undefined> {
  return show<Choice>((close) => (
    <Dialog title={title} onClose={close}>
      <p style={{ maxWidth: "440px" }}>{text}</p>
      <footer>
        <Button label="Cancel" onClick={() => close()} />
        {choices.map((choice) => (
          <Button label={choice} kind={choice === choices.at(-1) ? "primary" : "plain"} onClick={() => close(choice)} />
        ))}
      </footer>
    </Dialog>
  ));
}

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  action: () => void;
}

/** Opens at the pointer for a right click, and otherwise below the element. */
export function menu(event: MouseEvent, items: MenuItem[]) {
  event.preventDefault();
  event.stopPropagation();
  const box = (event.currentTarget as Element).getBoundingClientRect();
  const [x, y] = event.type === "contextmenu" ? [event.clientX, event.clientY] : [box.left, box.bottom + 4];
  void show<MenuItem>((close) => <Menu x={x} y={y} items={items} close={close} />).then((item) => item?.action());
}

function Menu({ x, y, items, close }: { x: number; y: number; items: MenuItem[]; close: (item?: MenuItem) => void }) {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = list.current;
    if (!element) return;
    element.showPopover();
    element.style.left = `${Math.min(x, innerWidth - element.offsetWidth - 8)}px`;
    element.style.top = `${Math.min(y, innerHeight - element.offsetHeight - 8)}px`;
    element.querySelector("button")?.focus();
    const dismiss = (event: Event) => element.contains(event.target as Node) || close();
    addEventListener("pointerdown", dismiss, true);
    return () => removeEventListener("pointerdown", dismiss, true);
  }, []);
  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation();
    const { previousElementSibling: ArrowUp, nextElementSibling: ArrowDown } = event.target as Element;
    if (event.key === "Escape") close();
    else ((({ ArrowUp, ArrowDown }) as Record<string, Element | null>)[event.key] as HTMLElement | null)?.focus();
  };
  return (
    <div ref={list} class="menu" role="menu" popover="manual" onKeyDown={onKeyDown}>
      {items.map((item) => (
        <button class="item" role="menuitem" onClick={() => close(item)}>
          {item.icon && <item.icon size={14} />}
          {item.label}
        </button>
      ))}
    </div>
  );
}

export function Overlays() {
  return (
    <>
      {overlay.value}
      <div class="toasts" role="status">
        {toasts.value.map(({ text, kind }) => (
          <div class={`toast ${kind}`}>{text}</div>
        ))}
      </div>
    </>
  );
}
