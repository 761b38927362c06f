import "./code.css";

import { CopyButton } from "./button";
import { withControlsShown } from "./words";

export function Command({ text }: { text: string }) {
  return (
    <div class="command">
      <code>{text}</code>
      <CopyButton text={text} label="Copy the command" />
    </div>
  );
}

export function LogExcerpt({ lines }: { lines: readonly string[] }) {
  return <pre class="log-excerpt">{withControlsShown(lines.join("\n"))}</pre>;
}
