// Light or dark: as the system has it, until the user switches.

import { effect, signal } from "@preact/signals";
import type { Theme } from "../engine/types.ts";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (systemIsDark.matches ? "dark" : "light");

export const theme = signal(systemTheme());

systemIsDark.addEventListener("change", () => {
  theme.value = systemTheme();
});

effect(() => {
  document.documentElement.style.colorScheme = theme.value;
});

export function switchTheme(): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
}
