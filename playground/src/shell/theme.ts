// Light or dark: the system's, until the user chooses.
import { effect, signal } from "@preact/signals";
import { recall, remember } from "../workspace/storage";

const system = matchMedia("(prefers-color-scheme: dark)");
const wanted = () => (recall("theme") ?? (system.matches ? "dark" : "light")) === "dark";

export const isDark = signal(wanted());

export function toggleTheme(): void {
  isDark.value = !isDark.value;
  remember("theme", isDark.value ? "dark" : "light");
}

export function followTheme(): void {
  system.addEventListener("change", () => (isDark.value = wanted()));
  effect(() => {
    document.documentElement.dataset["theme"] = isDark.value ? "dark" : "light";
  });
}

/** The present value of one of the style sheet's variables, for a canvas. */
export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
