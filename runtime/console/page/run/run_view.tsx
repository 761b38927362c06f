import "./run_view.css";

import { RunActions } from "../actions";
import { address, useQuery } from "../app/address";
import type { Schemas } from "../app/api";
import { usePoll } from "../app/poll";
import { Icon, JobLink, Loaded, Page, Section, StateBadge, Tag } from "../components";
import { WorkflowGraph } from "../graph/workflow_graph";
import { Commands } from "./commands";
import { History } from "./history";
import { LogSection, showLog } from "./log_section";
import { RunFacts, StateNotice } from "./summary";
import { UnknownRun } from "./unknown_run";
import { Why } from "./why";

type Details = Schemas["RunDetails"];

function Steps({ run }: { run: Schemas["Run"] }) {
  const [query] = useQuery();

  // A workflow that was resumed has the logs of its first steps in an earlier attempt.
  function showLogOf(step: string) {
    const attempt = run.steps.find(({ path }) => path === step)?.attempt;
    showLog({ attempt: attempt === run.attempts ? undefined : attempt, step });
  }

  return (
    <Section title="Steps" hint={run.steps.length > 0 && "Choose a step to see its log."}>
      <WorkflowGraph
        id={run.id}
        date={run.date}
        selected={query.get("step") ?? undefined}
        onSelect={showLogOf}
      />
    </Section>
  );
}

function Body({ details }: { details: Details }) {
  const { run, definition, registered } = details;

  return (
    <>
      <StateNotice details={details} />
      <RunFacts details={details} />
      {registered && definition && run.state === "waiting" && <Why details={details} />}
      {definition?.workflow && <Steps run={run} />}
      {run.attempts > 0 && <LogSection details={details} />}
      {definition && <Commands definition={definition} />}
      <History details={details} />
    </>
  );
}

function Actions({ details: { run, registered, definition } }: { details: Details }) {
  return (
    <>
      <a class="button" href={address("/graph", { run: run.id, date: run.date })}>
        <Icon name="graph" /> Graph
      </a>
      {registered && (
        <>
          <a class="button" href={address("/timeline", { date: run.date, run: run.id })}>
            <Icon name="clock" /> Timeline
          </a>
          <RunActions run={{ ...run, is_workflow: definition?.workflow }} />
        </>
      )}
    </>
  );
}

function Badge({ details: { run, registered } }: { details: Details }) {
  return registered ? <StateBadge state={run.state} late={run.late} /> : <Tag>not registered</Tag>;
}

function Origin({ details: { run, project } }: { details: Details }) {
  return (
    <>
      The run of <JobLink name={run.job} /> for{" "}
      <a class="nowrap" href={address("/grid", { date: run.date })}>
        {run.date}
      </a>
      {project && `, in the project ${project}`}
    </>
  );
}

export function RunView({ id }: { id: string }) {
  const [query] = useQuery();
  const date = query.get("date") ?? undefined;
  const poll = usePoll("/runs/{id}", { path: { id }, query: { date } });
  const details = poll.data;

  return (
    <Page
      title={id}
      kind="Run"
      badge={details && <Badge details={details} />}
      summary={details && <Origin details={details} />}
      actions={details && <Actions details={details} />}
    >
      {poll.error?.code === "no_such_run" ? (
        <UnknownRun id={id} date={date} error={poll.error} />
      ) : (
        <Loaded poll={poll} what="the run">
          {(data) => <Body key={data.run.date} details={data} />}
        </Loaded>
      )}
    </Page>
  );
}
