import { Signal } from "./signal";

const system = matchMedia("(prefers-color-scheme: dark)");
const chosen = () => localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");

/** The theme in force: the system's, until the user picks one. */
export const theme = new Signal("");

function apply() {
  document.documentElement.dataset.theme = chosen();
  theme.value = chosen();
}

export function switchTheme() {
  localStorage.setItem("theme", theme.value === "dark" ? "light" : "dark");
  apply();
}

system.addEventListener("change", apply);
apply();
