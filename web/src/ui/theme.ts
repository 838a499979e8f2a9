import { effect, signal } from "@preact/signals";

export const isDark = signal(
  (localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark",
);
effect(() => void (document.documentElement.dataset.theme = isDark.value ? "dark" : "light"));

export function switchTheme() {
  isDark.value = !isDark.value;
  localStorage.setItem("theme", isDark.value ? "dark" : "light");
}
