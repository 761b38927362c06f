import { useState } from "preact/hooks";

import { RunActions, SelectionActions } from "../actions";
import { address, runAddress, useQuery } from "../app/address";
import type { Schemas } from "../app/api";
import { usePoll } from "../app/poll";
import { Button, counted, formatCount, Loaded, LogExcerpt, NameList, Pager } from "../components";
import { describeDates, Prose, RunLink, Section, StateBadge, Table, Time } from "../components";
import { inGrid, More } from "./more";
import { actionsColumn, keyOf, noteColumn, runColumn } from "./runs";

type Attention = Schemas["Attention"];
type Failure = Schemas["AttentionFailure"];

const failedStates: Schemas["State"][] = ["failed", "timedout"];

function LastLines({ lines }: { lines: string[] }) {
  const usualCount = 5;
  const [isWhole, setWhole] = useState(false);

  return (
    <div class="attention-log">
      {lines.length > usualCount && (
        <Button small kind="quiet" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Fewer lines" : "Earlier lines"}
        </Button>
      )}
      <LogExcerpt lines={isWhole ? lines : lines.slice(-usualCount)} />
    </div>
  );
}

function HeldUp({ run, held_up, deadlines }: Failure) {
  const deadline = held_up.first[0]?.deadline;

  if (held_up.count === 0) {
    return <p class="muted">It holds up no current run.</p>;
  }

  return (
    <p>
      <a href={address("/graph", { run: run.id })}>
        <strong>Holds up {counted(held_up.count, "run")}</strong>
      </a>
      {deadline && (
        <>
          , {formatCount(deadlines)} with a deadline, the first at <Time value={deadline} />
        </>
      )}
      :{" "}
      <NameList names={held_up.first.slice(0, 3).map(({ id }) => id)} count={held_up.count}>
        {(id) => <RunLink id={id} />}
      </NameList>
    </p>
  );
}

function FailureCard({ failure }: { failure: Failure }) {
  const { run, last_lines } = failure;

  return (
    <article class="attention-failure" aria-label={run.id}>
      <div class="attention-failure-head row">
        <StateBadge state={run.state} late={run.late} />
        <h3>
          <RunLink id={run.id} date={run.date} />
        </h3>
        <RunActions run={run} />
      </div>
      <p class="attention-reason">
        <Prose text={run.note} />{" "}
        <span class="muted">
          {run.finished && (
            <>
              · <Time value={run.finished} show="ago" />
            </>
          )}
          {run.host && ` on ${run.host}`}
          {run.attempts > 1 && `, after ${run.attempts} attempts`}
        </span>
      </p>
      {last_lines.length > 0 && <LastLines lines={last_lines} />}
      {last_lines.length === 0 && run.command && (
        <p class="muted">
          No output is at hand. <a href={runAddress(run.id, run.date)}>The run</a> has its command.
        </p>
      )}
      <HeldUp {...failure} />
    </article>
  );
}

export function Failures({ attention: { failures, dates } }: { attention: Attention }) {
  const failedDates = dates.filter(({ states }) => states.failed + states.timedout > 0);
  const range = [...new Set([failedDates[0]?.date, failedDates.at(-1)?.date])].join(",");

  if (failures.count === 0) {
    return null;
  }

  return (
    <Section id="failures" title="Root failures" count={failures.count} tone="bad" flush>
      {failures.count > 1 && range && (
        <div class="attention-selection">
          <SelectionActions
            selection={{ dates: range, states: failedStates }}
            counts={{ failed: failures.count }}
            label={`All failures of ${describeDates(range)}`}
            compact
          />
        </div>
      )}
      {failures.first.map((failure) => (
        <FailureCard key={keyOf(failure.run)} failure={failure} />
      ))}
      <More list={failures} all={inGrid({ state: failedStates })} />
    </Section>
  );
}

function OlderList({ dates, states }: { dates: string; states: Schemas["State"][] }) {
  const [query] = useQuery();
  const cursor = query.get("cursor") ?? undefined;
  const poll = usePoll(
    "/runs",
    { query: { dates, state: states, limit: 20, cursor } },
    { every: 10_000 },
  );

  return (
    <Loaded poll={poll} what="the older runs">
      {({ runs, next }) => (
        <>
          <div class="attention-selection">
            <SelectionActions
              selection={{ dates, states }}
              label={`All of these, of ${describeDates(dates)}`}
              compact
            />
          </div>
          <Table
            label="Older runs"
            rows={runs}
            rowKey={keyOf}
            columns={[
              runColumn,
              { title: "State", nowrap: true, cell: (run) => <StateBadge state={run.state} /> },
              { title: "Date", nowrap: true, cell: (run) => run.date },
              noteColumn,
              actionsColumn,
            ]}
          />
          <Pager next={next} />
        </>
      )}
    </Loaded>
  );
}

/** Older runs are read only when somebody asks for them. */
export function OlderRuns({ older }: Pick<Attention, "older">) {
  const [query, setQuery] = useQuery();

  const kinds = [
    { id: "failed", title: counted(older.failures, "failure"), count: older.failures },
    { id: "waiting", title: counted(older.waiting, "waiting run"), count: older.waiting },
  ].filter(({ count }) => count > 0);
  const shown = kinds.find(({ id }) => id === query.get("older"))?.id;

  if (kinds.length === 0) {
    return null;
  }

  return (
    <Section
      id="older"
      title="Older"
      hint="Runs of earlier dates that never succeeded"
      flush
      actions={kinds.map(({ id, title }) => (
        <Button
          key={id}
          small
          icon={id === shown ? "up" : "down"}
          aria-expanded={id === shown}
          onClick={() => setQuery({ older: id === shown ? null : id, cursor: null })}
        >
          {title}
        </Button>
      ))}
    >
      {shown && (
        <OlderList dates={older.dates} states={shown === "failed" ? failedStates : ["waiting"]} />
      )}
    </Section>
  );
}
