import { useState } from "preact/hooks";

import type { Schemas } from "../app/api";
import { usePoll } from "../app/poll";
import { Empty, Loaded, Page, SearchField, Section, StateBadge, Tag } from "../components";
import { centreAddress } from "./centre";

function RunChoice({ run }: { run: { id: string; date: string; state: Schemas["State"] } }) {
  const date = run.id.includes(run.date) ? undefined : run.date;

  return (
    <li class="row">
      <StateBadge state={run.state} />
      <a class="name-link" href={centreAddress({ run: run.id, date })}>
        {run.id}
      </a>
    </li>
  );
}

function Matches({ text }: { text: string }) {
  const poll = usePoll("/search", { query: { text } }, { every: false });

  return (
    <Loaded poll={poll} what="the matches">
      {({ jobs, runs }) =>
        jobs.length + runs.length === 0 ? (
          <Empty title="No job or run has these words." icon="search">
            Try a shorter part of its name.
          </Empty>
        ) : (
          <ul class="graph-neighbours">
            {jobs.map(({ name }) => (
              <li key={name} class="row">
                <Tag>job</Tag>
                <a class="name-link" href={centreAddress({ job: name })}>
                  {name}
                </a>
              </li>
            ))}
            {runs.map((run) => (
              <RunChoice key={run.id + run.date} run={run} />
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}

function Failures() {
  const poll = usePoll("/runs", { query: { state: ["failed", "timedout"], limit: 10 } });

  return (
    <Loaded poll={poll} what="the failed runs">
      {({ runs }) =>
        runs.length === 0 ? (
          <Empty title="Type a part of a job's name, or of a run's id." icon="graph">
            Its graph shows what it waits for, and what waits for it. <a href="/grid">The grid</a>{" "}
            lists all jobs.
          </Empty>
        ) : (
          <>
            <h3>Or start from a failure</h3>
            <ul class="graph-neighbours">
              {runs.map((run) => (
                <RunChoice key={run.id + run.date} run={run} />
              ))}
            </ul>
          </>
        )
      }
    </Loaded>
  );
}

/** The view opens on this when its address names no centre. */
export function CentreChooser() {
  const [text, setText] = useState("");

  return (
    <Page title="Graph">
      <Section title="Choose a job or a run to draw the graph around">
        <SearchField label="Find a job or a run" value={text} onChange={setText} />
        {text.trim() ? <Matches text={text} /> : <Failures />}
      </Section>
    </Page>
  );
}
