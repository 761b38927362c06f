import type { Schemas } from "../app/api";
import { useNow } from "../app/clock";
import { Command, Duration, Facts, Notice, Prose, sentence, stateWord, Time } from "../components";
import { BackfillOfRun } from "./backfill_of_run";

type Details = Schemas["RunDetails"];

function NotRegistered({ details: { run, ticked, definition, zone } }: { details: Details }) {
  const now = useNow(10_000);
  const isComing = ticked && definition && new Date(definition.due).getTime() > now;

  return (
    <Notice tone={isComing ? "info" : "warn"}>
      <div class="stack">
        <p>
          The plan has this run, but the store does not.{" "}
          {isComing ? (
            <>
              A tick will register it once it is due, at <Time value={definition.due} zone={zone} />
              .
            </>
          ) : (
            "It has not been registered, or was pruned or deleted. A backfill registers it."
          )}
        </p>
        <div>
          <BackfillOfRun id={run.id} date={run.date} />
        </div>
      </div>
    </Notice>
  );
}

/** This says what became of the run. Why it waits has a section of its own. */
export function StateNotice({ details }: { details: Details }) {
  const { run, registered, lost, definition } = details;
  const hasFailed = run.state === "failed" || run.state === "timedout";

  if (!registered) {
    return <NotRegistered details={details} />;
  }
  if (!run.note || (run.state === "waiting" && definition)) {
    return null;
  }

  return (
    <Notice tone={hasFailed ? "bad" : lost || !definition ? "warn" : "info"}>
      <div class="stack">
        <p class="run-note">
          <strong>{stateWord(run.state)}:</strong> <Prose text={run.note} zone={details.zone} />
        </p>
        {run.command && <Command text={run.command} />}
      </div>
    </Notice>
  );
}

/** The deadline for its end has a fact of its own, so a miss of that needs no sentence. */
function Lateness({ details: { run, missed, zone } }: { details: Details }) {
  const now = useNow(10_000);
  const end = run.state === "succeeded" ? run.finished : null;

  return run.deadline && new Date(run.deadline) < new Date(end ?? now) ? (
    <>
      by <Duration from={run.deadline} to={end} />
    </>
  ) : (
    <Prose text={sentence(missed ?? "")} zone={zone} />
  );
}

export function RunFacts({ details }: { details: Details }) {
  const { run, definition, zone, missed, lost, attempts } = details;
  const time = (value: string | null | undefined) =>
    value && <Time value={value} zone={zone} seconds />;

  const isUnderWay = run.state === "running" && !lost;
  const took = run.finished ? attempts.at(-1)?.duration : null;
  const duration = isUnderWay ? (
    <Duration from={run.started} />
  ) : (
    took != null && <Duration seconds={took} />
  );

  return (
    <div class="run-facts card">
      <Facts
        items={[
          [run.nominal_time ? "Nominal time" : "Due", time(run.nominal_time ?? definition?.due)],
          ["Started", time(run.started)],
          ["Finished", time(run.finished)],
          [isUnderWay ? "Running for" : "Took", duration],
          ["Next attempt", run.state === "waiting" && time(run.retry_at)],
          ["Deadline", time(run.deadline)],
          ["Late", missed && <Lateness details={details} />],
          ["Attempts", run.attempts > 1 && run.attempts],
          ["Host", run.host],
        ]}
      />
    </div>
  );
}
