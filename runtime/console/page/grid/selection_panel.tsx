import { RunActions, SelectionActions } from "../actions";
import { usePoll } from "../app/poll";
import {
  Button,
  counted,
  Duration,
  JobLink,
  Loaded,
  Prose,
  RunLink,
  StateBadge,
  stateWord,
  Time,
} from "../components";
import type { Schemas } from "../app/api";
import { CellMark } from "./cell_mark";
import { sumOver, type Column } from "./columns";
import { describeCounts, statesIn, type Counts, type State } from "./counts";
import { hasDate, type Selection } from "./selection";

// A coordinator that runs each minute has 1,500 actions on the day that the clocks go back.
export function queryOfCell(job: string, date: string) {
  return { query: { job: [job], dates: date, limit: 1500 } };
}

function CellRun(props: { run: Schemas["Run"]; zone: string | undefined; isAlone: boolean }) {
  const { run, zone } = props;
  const isFailure = run.state === "failed" || run.state === "timedout";
  const hasTimes = run.started !== null && (run.finished !== null || run.state === "running");

  return (
    <li>
      <div class="row">
        <StateBadge state={run.state} late={run.late} />
        {hasTimes && <Duration from={run.started} to={run.finished} />}
        {run.attempts > 1 && <span class="muted">{counted(run.attempts, "attempt")}</span>}
      </div>
      <RunLink id={run.id} date={run.date} />
      {(run.nominal_time ?? run.started) && (
        <span class="muted">
          {run.nominal_time ? "for " : "started "}
          <Time value={run.nominal_time ?? run.started} zone={zone} />
        </span>
      )}
      {run.note && (
        <span class="muted">
          <Prose text={run.note} zone={zone} />
        </span>
      )}
      {isFailure && !props.isAlone && <RunActions run={run} compact />}
    </li>
  );
}

function CellRuns(props: { job: string; date: string; zone: string | undefined }) {
  const poll = usePoll("/runs", queryOfCell(props.job, props.date));

  return (
    <Loaded poll={poll} what="its runs">
      {({ runs }) => (
        <ul class="grid-runs" aria-label="Runs">
          {runs.map((run) => (
            <CellRun key={run.id} run={run} zone={props.zone} isAlone={runs.length === 1} />
          ))}
        </ul>
      )}
    </Loaded>
  );
}

export function GridHelp() {
  return (
    <dl class="grid-help small">
      <dt>
        <CellMark counts={{ failed: 2, succeeded: 6 }} wanted={[]} />
      </dt>
      <dd>several runs: how many have the most worrying state, above the shares of all states</dd>
      <dt>
        <CellMark counts={{ waiting: 1, late: 1 }} wanted={[]} />
      </dt>
      <dd>with a corner: late, and still not succeeded</dd>
      <dt>
        Click, or <kbd>Space</kbd>
      </dt>
      <dd>selects a cell, a job, a folder or a date</dd>
      <dt>
        Drag, or <kbd>Shift</kbd>
      </dt>
      <dd>selects a range</dd>
      <dt>
        <kbd>Ctrl</kbd>
      </dt>
      <dd>adds a row, or takes it away</dd>
      <dt>
        Double click, or <kbd>Enter</kbd>
      </dt>
      <dd>opens a run, a job or a folder</dd>
      <dt>
        <kbd>←</kbd> <kbd>↑</kbd> <kbd>↓</kbd> <kbd>→</kbd>
      </dt>
      <dd>move, as do Home, End and the page keys</dd>
      <dt>
        <kbd>[</kbd> <kbd>]</kbd>
      </dt>
      <dd>show earlier and later dates</dd>
    </dl>
  );
}

export function SelectionPanel(props: {
  selection: Selection;
  jobs: Schemas["GridJobs"];
  columns: readonly Column[];
  wanted: State[];

  // No other job has runs on these dates, so the selection need not name its jobs.
  hasAllJobs: boolean;

  onClear: () => void;
}) {
  const { selection, jobs, wanted } = props;
  const { first, last } = selection;

  const columns = props.columns.filter((column) => hasDate(selection, column.date));
  const all = sumOver(columns, selection.jobs);
  const counts: Counts = Object.fromEntries(statesIn(all, wanted).map((one) => [one, all[one]]));

  const numbers = [...selection.jobs];
  const names = numbers.map((job) => jobs.names[job] ?? "");
  const job = names.length === 1 ? names[0] : undefined;
  const folder = jobs.folders[jobs.job_folders[numbers[0] ?? 0] ?? 0];
  const zone = jobs.projects[folder?.project ?? 0]?.zone;
  const label = `${job ?? counted(names.length, "job")} × ${counted(columns.length, "date")}`;

  return (
    <>
      <div class="grid-panel-head">
        <h2>{job === undefined ? label : <JobLink name={job} />}</h2>
        <Button
          kind="quiet"
          small
          icon="close"
          aria-label="Clear the selection"
          onClick={props.onClear}
        />
      </div>
      <p class="muted" aria-live="polite">
        {first === last ? first : `${first} to ${last}`}: {describeCounts(all)}
        {statesIn(counts).length < statesIn(all).length &&
          `. Actions take only those that are ${wanted.map(stateWord).join(" or ")}.`}
      </p>
      <SelectionActions
        selection={{
          jobs: props.hasAllJobs ? undefined : names,
          dates: first === last ? first : `${first},${last}`,
          states: wanted.length > 0 ? wanted : undefined,
        }}
        counts={counts}
        label={label}
      />
      {job !== undefined && first === last && (
        <CellRuns key={`${first} ${job}`} job={job} date={first} zone={zone} />
      )}
    </>
  );
}
