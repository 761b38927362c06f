import { counted } from "../components";

/** Gives a regular expression that matches this text alone, for the browser and for the server. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Characters that would be unseen, or would turn a line around, are shown for what they are. */
export function withControlsShown(text: string): string {
  const controlPictures = 0x2400;

  return text.replace(/(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20
      ? String.fromCharCode(controlPictures + code)
      : `\\u${code.toString(16).padStart(4, "0")}`;
  });
}

/** Gives "12 bytes", "3.4 kB" or "1.2 GB". */
export function formatBytes(bytes: number): string {
  const units = ["kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), units.length);

  return power < 1
    ? counted(bytes, "byte")
    : `${(bytes / 1000 ** power).toFixed(1)} ${units[power - 1]}`;
}
