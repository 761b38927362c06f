import { JobActions } from "../actions";
import { address, useQuery } from "../app/address";
import type { Schemas } from "../app/api";
import { usePoll } from "../app/poll";
import {
  AttemptBadge,
  Choice,
  Duration,
  Empty,
  Facts,
  Icon,
  Loaded,
  Notice,
  Page,
  Pager,
  Prose,
  RunLink,
  Section,
  StateBadge,
  Table,
  Tag,
  Time,
} from "../components";
import { RunChart } from "./run_chart";
import "./job.css";

type Job = Schemas["Job"];

const limitChoices = [30, 60, 200];

function limitOf(query: URLSearchParams): number {
  return limitChoices.find((limit) => String(limit) === query.get("limit")) ?? 60;
}

function Durations({ job }: { job: Job }) {
  const [query, setQuery] = useQuery();
  const hasDeadlines = job.runs.some((run) => run.deadline);
  const measure = hasDeadlines && query.get("chart") === "finish" ? "finish" : "duration";

  const choices = (
    <>
      {hasDeadlines && (
        <Choice
          label="Chart"
          value={measure}
          options={[
            { id: "duration", title: "Duration" },
            { id: "finish", title: "Against deadline" },
          ]}
          onChange={(chart) => setQuery({ chart })}
        />
      )}
      <Choice
        label="Number of runs"
        value={limitOf(query)}
        options={limitChoices.map((limit) => ({ id: limit, title: limit }))}
        onChange={(limit) => setQuery({ limit })}
      />
    </>
  );
  const hint =
    measure === "finish"
      ? "From start to end, counted from when each was due. The dashes are deadlines."
      : "How long the last attempt of each took.";

  return (
    <Section title="Runs" count={job.runs.length} hint={hint} actions={choices}>
      {job.runs.length === 0 ? (
        <Empty title="It has no runs.">
          They appear once a tick or a backfill has registered them.
        </Empty>
      ) : (
        <RunChart job={job} measure={measure} />
      )}
      <Pager next={job.next} />
    </Section>
  );
}

function Definition({ job }: { job: Job }) {
  const pools = job.pools.map(({ name, size }) => (
    <div key={name}>
      <a href="/workers">{name}</a> <span class="muted">{size} at once</span>
    </div>
  ));

  return (
    <Section title="Definition">
      <Facts
        items={[
          ["Source", <code key="source">{`${job.file}:${job.line}`}</code>],
          ["Language", job.coordinator ? "Oozie" : "PBC"],
          ["Project", job.project],
          ["Zone", job.zone],
          ["Pools", pools.length > 0 ? pools : "none"],
          [
            "Usually takes",
            job.usual_duration === null ? null : <Duration seconds={job.usual_duration} />,
          ],
          ["Time limit", job.time_limit === null ? null : <Duration seconds={job.time_limit} />],
        ]}
      />
    </Section>
  );
}

function NextRuns({ job }: { job: Job }) {
  if (job.coming.length === 0) {
    return (
      <Section title="Next runs">
        <p class="muted">Its plan has no more runs of it.</p>
      </Section>
    );
  }

  const hint = job.ticked
    ? undefined
    : "No tick has taken this job on, so a run starts only if it is registered.";
  const hasDeadlines = job.coming.some((run) => run.deadline);
  type Run = Schemas["JobNextRun"];

  return (
    <Section title="Next runs" hint={hint} flush>
      <Table
        label="Next runs"
        rows={job.coming}
        rowKey={(run) => `${run.date} ${run.id}`}
        columns={[
          {
            title: "Run",
            grow: true,
            cell: (run) => (run.state ? <RunLink id={run.id} date={run.date} /> : run.id),
          },
          { title: "Due", nowrap: true, cell: (run) => <Time value={run.due} zone={job.zone} /> },
          ...(hasDeadlines
            ? [
                {
                  title: "Deadline",
                  nowrap: true,
                  cell: (run: Run) => <Time value={run.deadline} zone={job.zone} />,
                },
              ]
            : []),
        ]}
      />
    </Section>
  );
}

function Outcome({ event }: { event: Schemas["JobEvent"] }) {
  if (event.state === null) {
    return (
      <span>
        <Tag>{event.event}</Tag> by {event.user}
      </span>
    );
  }

  return (
    <span>
      <AttemptBadge state={event.state} /> <span class="muted">attempt {event.attempt}</span>
    </span>
  );
}

function History({ job }: { job: Job }) {
  const rows = job.events.toReversed();

  return (
    <Section title="Attempts and changes" count={rows.length} flush>
      {rows.length === 0 ? (
        <Empty title="Nothing has happened to these runs.">
          Open one in the chart to see what it waits for.
        </Empty>
      ) : (
        <Table
          label="Attempts and changes"
          rows={rows}
          rowKey={(_, index) => rows.length - index}
          columns={[
            {
              title: "When",
              nowrap: true,
              cell: (row) => <Time value={row.started} zone={job.zone} />,
            },
            { title: "What", nowrap: true, cell: (row) => <Outcome event={row} /> },
            {
              title: "Run",
              cell: (row) => (row.id ? <RunLink id={row.id} date={row.date} /> : "the whole job"),
            },
            {
              title: "Took",
              numeric: true,
              cell: (row) => row.duration !== null && <Duration seconds={row.duration} />,
            },
            { title: "Host", cell: (row) => row.host },
            {
              title: "Note",
              grow: true,
              cell: (row) => row.note && <Prose text={row.note} zone={job.zone} />,
            },
          ]}
        />
      )}
    </Section>
  );
}

export function JobView({ name }: { name: string }) {
  const [query] = useQuery();
  const poll = usePoll("/jobs/{name}", {
    path: { name },
    query: { limit: limitOf(query), cursor: query.get("cursor") ?? undefined },
  });
  const found = poll.data;

  const actions = found && (
    <>
      <a class="button" href={address("/grid", { search: found.name })}>
        <Icon name="grid" />
        Grid
      </a>
      {!found.left && (
        <a class="button" href={address("/graph", { job: found.name })}>
          <Icon name="graph" />
          Graph
        </a>
      )}
      <JobActions
        job={{ name: found.name, paused: found.paused, project: found.project ?? undefined }}
      />
    </>
  );

  return (
    <Page
      title={found?.name ?? name}
      kind="Job"
      badge={found?.paused && <StateBadge state="paused" />}
      actions={actions}
    >
      <Loaded poll={poll} what="the job">
        {(job) => (
          <>
            {job.left && (
              <Notice tone="info">This job has left its project, so it starts no more.</Notice>
            )}
            {job.pause && (
              <Notice tone="warn">
                This job is <Prose text={job.pause} zone={job.zone} />. None of its runs starts
                until it is resumed.
              </Notice>
            )}
            <Durations job={job} />
            <div class="job-columns">
              <Definition job={job} />
              <NextRuns job={job} />
            </div>
            <History job={job} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
