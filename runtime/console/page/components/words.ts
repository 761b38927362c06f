export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/** The server words its messages as the command line does, with no capital and no full stop. */
export function sentence(text: string): string {
  const capitalised = text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return /[.?!]$/.test(text) ? capitalised : `${capitalised}.`;
}

/** The API writes a range of dates as FROM,TO. */
export function describeDates(dates: string): string {
  return dates.replace(",", " to ");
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
