import { JobActions, ProvideButton, RunActions } from "../actions";
import { address } from "../app/address";
import type { Schemas } from "../app/api";
import { type Column, Duration, JobLink, NameList, RunLink, Section } from "../components";
import { Prose, StateBadge, Table, Time } from "../components";
import { inGrid, More, Reason } from "./more";

type Attention = Schemas["Attention"];
type Run = Schemas["Run"];

export const keyOf = (run: Run) => `${run.date} ${run.id}`;

export const runColumn: Column<Run> = {
  title: "Run",
  cell: (run) => <RunLink id={run.id} date={run.date} />,
};

export const noteColumn: Column<Run> = {
  title: "Note",
  cell: (run) =>
    run.note && (
      <div class="attention-reason">
        <Prose text={run.note} />
      </div>
    ),
};

export const actionsColumn: Column<Run> = {
  title: "Actions",
  hideTitle: true,
  nowrap: true,
  cell: (run) => <RunActions run={run} compact />,
};

/** The store records the product that a run waits for only in the words of its note. */
function awaitedProductIn(note: string | null | undefined): string | undefined {
  return /^waits for `(.+)`, which has not been provided/s.exec(note ?? "")?.[1];
}

/** Gives a column of buttons if any of the rows waits for an awaited product. */
function provideColumns<Row>(
  rows: Row[],
  noteOf: (row: Row) => string | null | undefined,
): Column<Row>[] {
  function cell(row: Row) {
    const product = awaitedProductIn(noteOf(row));
    return product && <ProvideButton product={product} compact />;
  }

  return rows.some(cell) ? [{ title: "Actions", hideTitle: true, nowrap: true, cell }] : [];
}

export function LateRuns({ late }: Pick<Attention, "late">) {
  if (late.count === 0) {
    return null;
  }

  return (
    <Section id="late" title="Late" count={late.count} tone="warn" flush>
      <Table
        label="Late runs"
        rows={late.first}
        rowKey={({ run }) => keyOf(run)}
        columns={[
          { title: "Run", cell: ({ run }) => runColumn.cell(run) },
          { title: "State", nowrap: true, cell: ({ run }) => <StateBadge state={run.state} /> },
          { title: "Late by", numeric: true, cell: ({ since }) => <Duration from={since} /> },
          {
            title: "Deadline",
            cell: ({ run, since, miss }) =>
              run.deadline === since ? <Time value={since} /> : <Prose text={miss} />,
          },
          {
            title: "Why",
            grow: true,
            cell: ({ run, cause }) => cause && <Reason reason={cause} of={run.id} />,
          },
          ...provideColumns(late.first, ({ cause }) => cause?.text),
        ]}
      />
      <More list={late} all={inGrid({ late: true })} />
    </Section>
  );
}

export function RunningRuns({ running }: Pick<Attention, "running">) {
  if (running.count === 0) {
    return null;
  }

  return (
    <Section title="Running" count={running.count} hint="The longest first" flush>
      <Table
        label="Running runs"
        rows={running.first}
        rowKey={keyOf}
        columns={[
          runColumn,
          { title: "For", numeric: true, cell: (run) => <Duration from={run.started} /> },
          { title: "Host", nowrap: true, cell: (run) => run.host },
          ...(running.first.some((run) => run.note) ? [noteColumn] : []),
          actionsColumn,
        ]}
      />
      <More list={running} all={["See them by worker", "/workers"]} />
    </Section>
  );
}

export function WaitingRuns({ waiting }: Pick<Attention, "waiting">) {
  if (waiting.count === 0) {
    return null;
  }

  const retryColumn: Column<Run> = {
    title: "Next attempt",
    nowrap: true,
    cell: (run) => run.retry_at && <Time value={run.retry_at} show="ago" />,
  };

  return (
    <Section title="Waiting for data or a retry" count={waiting.count} flush>
      <Table
        label="Runs that wait for data or a retry"
        rows={waiting.first}
        rowKey={keyOf}
        columns={[
          runColumn,
          noteColumn,
          ...(waiting.first.some((run) => run.retry_at) ? [retryColumn] : []),
          ...provideColumns(waiting.first, (run) => run.note),
        ]}
      />
      <More list={waiting} all={inGrid({ state: "waiting" })} />
    </Section>
  );
}

export function PausedJobs({ paused }: Pick<Attention, "paused">) {
  if (paused.jobs === 0) {
    return null;
  }

  return (
    <Section
      id="paused"
      title="Paused jobs"
      count={paused.jobs}
      flush
      actions={<a href={address("/grid", { paused: true })}>See them in the grid</a>}
    >
      <Table
        label="Paused jobs"
        rows={paused.commands}
        rowKey={({ jobs }) => jobs.first.join()}
        columns={[
          {
            title: "Jobs",
            cell: ({ jobs }) => (
              <NameList names={jobs.first} count={jobs.count}>
                {(name) => <JobLink name={name} />}
              </NameList>
            ),
          },
          { title: "By", cell: ({ by }) => by ?? "Somebody, under an earlier name" },
          { title: "Since", nowrap: true, cell: ({ since }) => <Time value={since} /> },
          {
            title: "Actions",
            hideTitle: true,
            nowrap: true,
            cell: ({ jobs }) =>
              jobs.count === 1 && (
                <JobActions job={{ name: jobs.first[0] ?? "", paused: true }} compact />
              ),
          },
        ]}
      />
    </Section>
  );
}
