import { useState } from "preact/hooks";

import { ApiError, asApiError, saveFile, type Schemas } from "../app/api";
import { Button, Command, counted, describeDates, formatCount, Notice } from "../components";
import { StateBadge, StateIcon, stateWord, Tag } from "../components";
import { ifRunning, Message, Refusal } from "./feedback";
import { ask, type Change, type ChangeRequest } from "./requests";

type ChangedRun = Schemas["ChangedRun"];

/** Gives what the change deletes for good, as "3 outputs and 2 files", or nothing. */
export function lossOf({ removes }: Change): string {
  const losses = [
    [removes.outputs, "output"],
    [removes.records, "run's record", "runs' records"],
    [removes.files, "log or work folder", "logs and work folders"],
    [removes.dates_of_tails, "date's log tails", "dates' log tails"],
  ] as const;

  return losses
    .filter(([count]) => count > 0)
    .map(([count, noun, plural]) => counted(count, noun, plural))
    .join(" and ");
}

function fateOf(output: NonNullable<ChangedRun["outputs"]>[number]) {
  if (output.kept_because) {
    return { word: "keeps", tone: "plain" } as const;
  }
  return output.is_done_flag
    ? ({ word: "removes", tone: "warn" } as const)
    : ({ word: "deletes", tone: "bad" } as const);
}

function linesOf({ id, outputs = [] }: ChangedRun): string[] {
  return [id, ...outputs.map((output) => `  ${fateOf(output).word} ${output.uri}`)];
}

function Outputs({ outputs = [] }: Pick<ChangedRun, "outputs">) {
  return (
    <>
      {outputs.map((output) => (
        <p key={output.uri} class="action-output small">
          <Tag tone={fateOf(output).tone}>{fateOf(output).word}</Tag> <code>{output.uri}</code>{" "}
          <span class="muted">{output.kept_because}</span>
        </p>
      ))}
    </>
  );
}

function RunRow({ run }: { run: ChangedRun }) {
  const before = run.previous_state === undefined ? run.state : run.previous_state;

  return (
    <li>
      <span class="action-name">{run.id}</span>
      {!run.id.includes(run.date) && <span class="muted small nowrap">{run.date}</span>}
      {run.is_downstream && <span class="muted small">downstream</span>}
      {before ? <StateBadge state={before} /> : <Tag tone="info">new</Tag>}
      <Outputs outputs={run.outputs} />
    </li>
  );
}

interface Props {
  request: ChangeRequest;
  change: Change;
  /** The list has turned out to be no longer what is shown. */
  onStale: () => void;
}

function Subjects({ request, change, onStale }: Props) {
  const [pages, setPages] = useState([change]);
  const [error, setError] = useState<ApiError>();
  const [isBusy, setBusy] = useState(false);

  /** Gives the pages that are shown, and as many more as are wanted and there. */
  async function withMore(limit: number, count: number): Promise<Change[]> {
    const all = [...pages];

    for (let cursor; all.length < pages.length + count && (cursor = all.at(-1)?.next);) {
      const page = await ask(request, { dry_run: true, cursor, limit });
      if (page.digest !== change.digest) {
        onStale();
        throw new ApiError(409, "not_as_shown", "The list has changed.");
      }
      all.push(page);
    }
    return all;
  }

  function load(limit: number, count: number, use: (all: Change[]) => void) {
    setBusy(true);
    setError(undefined);
    withMore(limit, count)
      .then(use, (problem: unknown) => setError(asApiError(problem)))
      .finally(() => setBusy(false));
  }

  function save(all: Change[]) {
    const lines = all.flatMap((page) => [...page.runs.flatMap(linesOf), ...page.jobs]);
    saveFile(new Blob(lines.map((line) => `${line}\n`)), "selection.txt");
  }

  const runs = pages.flatMap((page) => page.runs);
  const jobs = pages.flatMap((page) => page.jobs);
  const shown = runs.length + jobs.length;

  return (
    <>
      <ul class="action-list" aria-label={jobs.length > 0 ? "Jobs" : "Runs"} tabIndex={0}>
        {runs.map((run) => (
          <RunRow key={`${run.date} ${run.id}`} run={run} />
        ))}
        {jobs.map((job) => (
          <li key={job}>{job}</li>
        ))}
      </ul>
      {shown < change.count && (
        <div class="row">
          <span class="muted small">
            {formatCount(shown)} of {formatCount(change.count)} shown
          </span>
          <Button small busy={isBusy} onClick={() => load(500, 1, setPages)}>
            Show more
          </Button>
          <Button small busy={isBusy} icon="download" onClick={() => load(10_000, Infinity, save)}>
            Download all
          </Button>
        </div>
      )}
      {error && <Refusal error={error} />}
    </>
  );
}

function Tally({ change }: { change: Change }) {
  return (
    <p class="action-tally muted small">
      {Object.entries(change.states).map(([state, count]) => (
        <span key={state} class="nowrap">
          {state !== "new" && <StateIcon state={state as Schemas["State"]} decorative />}{" "}
          {formatCount(count)} {state === "new" ? state : stateWord(state as Schemas["State"])}
        </span>
      ))}
      <span class="nowrap">{change.dates && describeDates(change.dates)}</span>
    </p>
  );
}

/** Shows what a dry run has found. */
export function PreviewOf(props: Props) {
  const { change } = props;
  const { done_flags: flags } = change.removes;

  return (
    <>
      <div>
        <p class="action-summary" role="status">
          <Message text={change.summary} />
        </p>
        {change.count > 1 && change.dates && <Tally change={change} />}
      </div>

      {change.refusal && (
        <Notice tone="bad">
          <Message text={change.refusal} /> {ifRunning}
        </Notice>
      )}
      {change.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          <Message text={warning} />
        </Notice>
      ))}

      {change.count > 0 && <Subjects key={change.digest} {...props} />}

      <ul class="action-notes muted small">
        {flags > 0 && <li>{counted(flags, "done-flag")} will be removed as the runs start.</li>}
        {change.left_out.map(({ count, reason }) => (
          <li key={reason}>
            Left alone: {counted(count, "run")}, {reason}.
          </li>
        ))}
        {change.notes.map((note) => (
          <li key={note}>
            <Message text={note} />
          </li>
        ))}
      </ul>

      {change.command && <Command text={change.command} />}
    </>
  );
}
