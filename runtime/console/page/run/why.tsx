import { useState } from "preact/hooks";

import { JobActions, ProvideButton, RunActions } from "../actions";
import type { Schemas } from "../app/api";
import { usePoll } from "../app/poll";
import {
  Button,
  counted,
  formatCount,
  Loaded,
  LogExcerpt,
  Prose,
  RunLink,
  Section,
  sentence,
  StateBadge,
  StateIcon,
  Tag,
  Time,
} from "../components";
import { BackfillOfRun } from "./backfill_of_run";
import { literalPattern } from "./text";

type Line = Schemas["WaitLine"];

const usualLines = 100;
const mostLines = 2000;
const shownOutputLines = 6;

/** The runs that the line names become links. */
function LinkedText({ line: { text, run, mentions = [] }, zone }: { line: Line; zone: string }) {
  const ids = run ? [run.id] : mentions;
  const pattern = new RegExp(`(?<= )(${ids.map(literalPattern).join("|")})(?=[ ,;]|\\.?$)`);
  const pieces = ids.length > 0 ? text.split(pattern) : [text];

  return (
    <span class="run-note">
      {pieces.map((piece, index) =>
        index % 2 === 0 ? (
          <Prose key={index} text={piece} zone={zone} />
        ) : (
          <RunLink key={index} id={piece} date={run?.date} />
        ),
      )}
    </span>
  );
}

/** This is what the user can do about a reason, or how far it can be trusted. */
function Remedy({ line, zone }: { line: Line; zone: string }) {
  switch (line.kind) {
    case "unregistered":
      return line.run && <BackfillOfRun id={line.run.id} date={line.run.date} />;
    case "not_provided":
      return <ProvideButton product={line.product} compact />;
    case "paused":
      return line.job && <JobActions job={{ name: line.job, paused: true }} compact />;
    case "time":
      return (
        <Tag>
          <Time value={line.until} zone={zone} show="ago" />
        </Tag>
      );
    case "can_start":
    case "lost":
    case "pool":
      return <a href="/workers">See the workers and pools</a>;
    case "recorded_look":
      return (
        line.since && (
          <span class="muted">
            found so since <Time value={line.since} zone={zone} seconds />
          </span>
        )
      );
    default:
      return null;
  }
}

function Root({ root, isOwn, zone }: { root: Schemas["WaitRoot"]; isOwn: boolean; zone: string }) {
  const { run, note, reasons, output } = root;

  return (
    <li class="why-root stack">
      {!isOwn && (
        <div class="row">
          <StateBadge state={run.state ?? "missing"} />
          <RunLink id={run.id} date={run.date} />
          <span class="run-note">
            <Prose text={note} zone={zone} />
          </span>
          {run.state && run.state !== "waiting" && run.state !== "running" && (
            <div class="why-buttons">
              <RunActions run={{ ...run, state: run.state }} compact />
            </div>
          )}
        </div>
      )}
      {reasons.map((line, index) => (
        <div key={index} class="row">
          <LinkedText line={{ ...line, text: sentence(line.text) }} zone={zone} />
          <Remedy line={line} zone={zone} />
        </div>
      ))}
      {output && <LogExcerpt lines={output.split("\n").slice(-shownOutputLines)} />}
      {output && root.output_is_from_store && (
        <p class="muted small">These lines are from the log's tail in the store.</p>
      )}
    </li>
  );
}

function Chain({ lines, zone }: { lines: Line[]; zone: string }) {
  const deepest = 10;

  return (
    <ul class="why-chain">
      {lines.map((line, index) => (
        <li
          key={index}
          aria-level={line.depth}
          style={{ "--depth": Math.min(line.depth, deepest) - 1 }}
        >
          {line.kind === "need" ? (
            <StateIcon state={line.run?.state ?? "missing"} decorative />
          ) : (
            <span />
          )}
          <LinkedText line={line} zone={zone} />
        </li>
      ))}
    </ul>
  );
}

export function Why({ details: { run, zone } }: { details: Schemas["RunDetails"] }) {
  const [limit, setLimit] = useState(usualLines);
  const poll = usePoll("/runs/{id}/why", {
    path: { id: run.id },
    query: { date: run.date, limit },
  });

  return (
    <Section title="Why it waits">
      <Loaded poll={poll} what="the reasons">
        {({ roots, root_count, lines, line_count }) => (
          <>
            {lines.some((line) => line.kind === "need") && (
              <p class="muted">
                At the root {root_count === 1 ? "is" : "are"} {counted(root_count, "run")}
                {root_count > roots.length && `. These ${roots.length} most need somebody`}:
              </p>
            )}
            <ul class="why-roots">
              {roots.map((root) => (
                <Root
                  key={`${root.run.date} ${root.run.id}`}
                  root={root}
                  isOwn={root.run.id === run.id && root.run.date === run.date}
                  zone={zone}
                />
              ))}
            </ul>
            {lines.some(({ kind }) => kind === "recorded_look" || kind === "unseen_data") && (
              <p class="muted small">
                Only workers and ticks look for data. <code>pwc-run why</code> looks afresh.
              </p>
            )}
            {lines.some((line) => line.kind === "need") && (
              <details open={line_count <= 12}>
                <summary>How the wait leads there</summary>
                <Chain lines={lines} zone={zone} />
                {line_count > lines.length && (
                  <p class="row muted">
                    These are the first {formatCount(lines.length)} of{" "}
                    {counted(line_count, "reason")}.
                    {limit < mostLines ? (
                      <Button small onClick={() => setLimit(mostLines)}>
                        Show more
                      </Button>
                    ) : (
                      <span>
                        <code>pwc-run why</code> prints them all.
                      </span>
                    )}
                  </p>
                )}
              </details>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
