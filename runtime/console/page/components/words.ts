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
