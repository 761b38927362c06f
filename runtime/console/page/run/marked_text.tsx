import { useMemo } from "preact/hooks";

import { withControlsShown } from "../components";
import { literalPattern } from "./text";

interface Props {
  text: string;
  sought: string;
  /** A log may hold what is sought a hundred thousand times. */
  maxMarks: number;
}

function marked(text: string, sought: string, maxMarks: number) {
  const pieces = [];
  let done = 0;

  for (const match of sought ? text.matchAll(new RegExp(literalPattern(sought), "gi")) : []) {
    pieces.push(
      withControlsShown(text.slice(done, match.index)),
      <mark>{withControlsShown(match[0])}</mark>,
    );
    done = match.index + match[0].length;

    if (pieces.length === 2 * maxMarks) {
      break;
    }
  }
  return [...pieces, withControlsShown(text.slice(done))];
}

/** Shows any output as text, with what is sought marked. */
export function MarkedText({ text, sought, maxMarks }: Props) {
  return <>{useMemo(() => marked(text, sought, maxMarks), [text, sought, maxMarks])}</>;
}
