import type { ComponentChildren } from "preact";

import type { ApiError, Schemas } from "../app/api";
import { Notice, Prose, sentence } from "../components";

/** Shows a message of the server's as a sentence. */
export function Message({ text }: { text: string }) {
  return <Prose text={sentence(text)} />;
}

function scrollTo(element: HTMLElement | null): void {
  requestAnimationFrame(() => element?.scrollIntoView({ block: "nearest" }));
}

/** The answer to a click comes into view as it appears, however far the dialog is scrolled. */
export function Revealed({ children }: { children: ComponentChildren }) {
  return (
    <div class="stack" ref={scrollTo}>
      {children}
    </div>
  );
}

export const ifRunning = "Wait for the end, stop what is running, or choose other states.";

const advice: Record<string, string> = {
  bad_filter: "The filter is a regular expression. Put \\ before a sign that means itself.",
  dates_not_compiled: "Choose other dates, or set `dates` in pwc.toml and deploy the plan again.",
  no_channel: "Set `command`, `mail` or `webhook` under `[alerts]` in pwc.toml, and deploy that.",
  no_runs_selected: "Choose other dates, or widen the filter.",
  no_such_job: "It may have been renamed, or have left its project.",
  no_such_product: "A product is declared in `awaited_products` of pwc.toml.",
  no_such_run: "It may have been deleted or pruned. A backfill registers it.",
  nothing_to_resume: "Let it start afresh instead.",
  outputs_unknown: "Build the plan again, and deploy it.",
  run_is_orphan: "Mark it as skipped, or delete it.",
  run_is_running: ifRunning,
  too_many_runs: "Take fewer dates or jobs at a time.",
  unreachable: "Check that pwc-console is running.",
};

export function Refusal({ error, children }: { error: ApiError; children?: ComponentChildren }) {
  const similar = (error.body as Partial<Schemas["Error"]> | null)?.error?.similar;
  const next = similar ? `did you mean \`${similar.join("` or `")}\`?` : advice[error.code];

  return (
    <Notice tone="bad">
      <p>
        <Message text={error.message} /> {next && <Message text={next} />}
      </p>
      {children}
    </Notice>
  );
}
