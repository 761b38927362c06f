import { address } from "../app/address";
import type { Schemas } from "../app/api";
import type { Poll } from "../app/poll";
import { counted, Duration, Loaded, NameList, RunLink, Section, Table, Time } from "../components";
import { DeadlineCounts, ForecastNotes } from "../timeline/facts";
import { More, Reason } from "./more";

type Summary = Schemas["ForecastSummary"];
type Run = Schemas["ForecastRun"];

function PathLink({ run, children }: { run: Run; children: string }) {
  return <a href={address("/timeline", { date: run.date, run: run.id })}>{children}</a>;
}

function Tightest({ run }: { run: Run }) {
  const place = run.late ? "furthest past" : "closest to";
  const [from, to] = [run.expected_finish, run.deadline].sort();

  return (
    <p>
      <RunLink id={run.id} date={run.date} />{" "}
      {run.deadline ? `is ${place} its deadline, and expected at ` : "finishes last, at "}
      <Time value={run.expected_finish} />
      {run.rests_on && " at the earliest"}
      {run.deadline && (
        <>
          : <Duration from={from} to={to} /> {run.late ? "late" : "to spare"}
        </>
      )}
      . <PathLink run={run}>See its path</PathLink>
    </p>
  );
}

function Prospects({ basis, deadlines, tightest }: Summary) {
  const hasDeadlines = Object.values(deadlines).some((count) => count > 0);

  return (
    <>
      {hasDeadlines && <DeadlineCounts counts={deadlines} />}
      {tightest && <Tightest run={tightest} />}
      {!basis.has_history && (
        <p class="muted">No job has been timed yet. Finishes are forecast once some have run.</p>
      )}
      {!hasDeadlines && (
        <p class="muted">
          No coming run has a deadline. Set some under <code>[deadlines]</code> in pwc.toml to hear
          of runs that will be late.
        </p>
      )}
      <ForecastNotes notes={basis.notes} />
    </>
  );
}

export function Outlook({ poll }: { poll: Poll<Summary> }) {
  return (
    <Section title="Forecast" hint="What is unfinished, and the next 24 hours">
      <Loaded poll={poll} what="the forecast">
        {(summary) => <Prospects {...summary} />}
      </Loaded>
    </Section>
  );
}

function Expected({ run }: { run: Run }) {
  if (!run.expected_finish) {
    return <>{run.cause ? "Not unless somebody acts" : "Not known"}</>;
  }

  return (
    <>
      <Time value={run.expected_finish} />
      <div class="muted small">
        {run.rests_on && "at least "}
        <Duration from={run.deadline} to={run.expected_finish} /> late
      </div>
    </>
  );
}

function Why({ run, reasons, path_length, others }: Schemas["ForecastTrouble"]) {
  return (
    <>
      {reasons.map((reason) => (
        <Reason key={reason.id} reason={reason} of={run.id} />
      ))}
      {reasons.length === 0 && <div>Nothing is in the way, but there is too little time left.</div>}
      <div class="small">
        <PathLink run={run}>{`See its path of ${counted(path_length, "run")}`}</PathLink>
        {others.count > 0 && (
          <span class="muted">
            {" "}
            · Also affected:{" "}
            <NameList names={others.first} count={others.count}>
              {(id) => <RunLink id={id} />}
            </NameList>
          </span>
        )}
      </div>
    </>
  );
}

export function ComingTroubles({ forecast: { troubles } }: { forecast: Summary }) {
  if (troubles.count === 0) {
    return null;
  }

  return (
    <Section
      id="coming"
      title="Will be late, or will not start"
      hint="One row for each cause"
      count={troubles.count}
      tone="warn"
      flush
    >
      <Table
        label="Runs that will be late"
        rows={troubles.first}
        rowKey={({ run }) => `${run.date} ${run.id}`}
        columns={[
          { title: "Run", cell: ({ run }) => <RunLink id={run.id} date={run.date} /> },
          { title: "Deadline", nowrap: true, cell: ({ run }) => <Time value={run.deadline} /> },
          { title: "Expected", nowrap: true, cell: ({ run }) => <Expected run={run} /> },
          { title: "Why", grow: true, cell: (trouble) => <Why {...trouble} /> },
        ]}
      />
      <More
        list={troubles}
        all={["See them on the timeline", address("/timeline", { order: "deadline" })]}
      />
    </Section>
  );
}
