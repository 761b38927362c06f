import { Observable, stored } from "./observable";

type Theme = "light" | "dark";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const choice = stored<Theme | "system">("theme", "system");

const systemTheme = (): Theme => (systemIsDark.matches ? "dark" : "light");

export const theme = new Observable(systemTheme());

/** To switch to the system's theme is to follow the system again. */
export function switchTheme(): void {
  const other = theme.value === "dark" ? "light" : "dark";
  choice.value = other === systemTheme() ? "system" : other;
}

export function followTheme(): void {
  const apply = () => {
    theme.value = choice.value === "system" ? systemTheme() : choice.value;
    document.documentElement.dataset.theme = theme.value;
  };

  apply();
  choice.subscribe(apply);
  systemIsDark.addEventListener("change", apply);
}
