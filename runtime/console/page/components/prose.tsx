import { Time } from "./time";

const quoted = /`[^`\n]+`/;
const time = /(?<=\s)\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)(?=[\s,;.)]|$)/;
const special = new RegExp(`(${quoted.source}|${time.source})`);

/**
 * Shows a sentence that the server has worded for the command line too. What it quotes is set as
 * code, and its times are in the user's zone. It is not for logs or commands.
 */
export function Prose({ text, zone }: { text: string | null | undefined; zone?: string | null }) {
  const parts = (text ?? "").split(special).map((part, index) => {
    if (index % 2 === 1 && part.startsWith("`")) {
      return <code>{part.slice(1, -1)}</code>;
    }
    return index % 2 === 1 && Date.parse(part) ? <Time value={part} zone={zone} /> : part;
  });

  return <>{parts}</>;
}
