import { counted } from "../components";

/** Gives a regular expression that matches this text alone, for the browser and for the server. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Gives "12 bytes", "3.4 kB" or "1.2 GB". */
export function formatBytes(bytes: number): string {
  const units = ["kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), units.length);

  return power < 1
    ? counted(bytes, "byte")
    : `${(bytes / 1000 ** power).toFixed(1)} ${units[power - 1]}`;
}
