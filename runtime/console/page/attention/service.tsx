// These notices are about what keeps runs and alerts going, and not about any one run.

import { address } from "../app/address";
import type { Schemas } from "../app/api";
import { counted, NameList, Notice, Prose, Time } from "../components";

type Attention = Schemas["Attention"];
type Project = Attention["projects"][number];

export function hasStopped(project: Project): boolean {
  return project.service === "ticks-stopped";
}

/** A project that is run by hand, and has nothing to do, is no matter while another is served. */
export function unservedProjects({ projects }: Attention): Project[] {
  const unserved = projects.filter((project) => project.service === "unserved");
  return unserved.filter(({ waiting }) => waiting > 0 || unserved.length === projects.length);
}

function FirstFew({ names }: { names: string[] }) {
  return (
    <NameList names={names.slice(0, 3)} count={names.length}>
      {(name) => name}
    </NameList>
  );
}

function DeadWorkers({ workers: { dead, alive } }: Pick<Attention, "workers">) {
  return (
    <Notice tone="bad">
      <strong>{counted(dead.length, "worker has", "workers have")} died:</strong>{" "}
      <FirstFew names={dead.map(({ host, name }) => `${host} #${name}`)} />.{" "}
      {alive === 0 ? "None is" : counted(alive, "is", "are")} left. Start{" "}
      <code>pwc-run worker</code> there again. <a href="/workers">See the workers</a>
    </Notice>
  );
}

function StoppedTicks({ project }: { project: Project }) {
  return (
    <Notice tone="bad">
      <strong>Ticks have stopped</strong> for {project.project}. The last was{" "}
      <Time value={project.last_tick} show="ago" />, at <Time value={project.last_tick} />, and no
      run has been registered since. Check its cron job, its timer or its worker.
    </Notice>
  );
}

function Unserved({ projects }: { projects: Project[] }) {
  const waiting = projects.reduce((sum, project) => sum + project.waiting, 0);

  return (
    <Notice tone="warn">
      <strong>No tick or worker serves the {projects.length > 1 ? "projects" : "project"}</strong>{" "}
      <FirstFew names={projects.map(({ project }) => project)} />
      {waiting > 0 &&
        `, which ${projects.length > 1 ? "have" : "has"} ${counted(waiting, "waiting run")}`}
      . Nothing starts, not even a rerun, until you start <code>pwc-run worker</code> or{" "}
      <code>pwc-run tick</code>.
    </Notice>
  );
}

function UndeliveredAlerts({
  alerts: { undelivered, failed_delivery },
}: Pick<Attention, "alerts">) {
  return (
    <Notice tone={failed_delivery ? "bad" : "info"}>
      <strong>{counted(undelivered, "alert has", "alerts have")} not been delivered.</strong>{" "}
      {failed_delivery ? (
        <Prose text={`By ${failed_delivery.channel}: ${failed_delivery.problem ?? "it failed"}.`} />
      ) : (
        "The next tick or worker sends that."
      )}{" "}
      <a href={address("/activity", { tab: "alerts", undelivered: true })}>See the alerts</a>
    </Notice>
  );
}

export function ServiceNotices({ attention }: { attention: Attention }) {
  const { workers, projects, alerts } = attention;
  const unserved = unservedProjects(attention);

  return (
    <div id="service" class="stack attention-notices">
      {workers.dead.length > 0 && <DeadWorkers workers={workers} />}
      {workers.abandoned_runs > 0 && (
        <Notice tone="warn">
          <strong>{counted(workers.abandoned_runs, "run is", "runs are")} abandoned:</strong>{" "}
          recorded as running, with a runtime that has died. The next tick or worker repeats that
          work. <a href="/workers">See which</a>
        </Notice>
      )}
      {projects.filter(hasStopped).map((project) => (
        <StoppedTicks key={project.project} project={project} />
      ))}
      {unserved.length > 0 && <Unserved projects={unserved} />}
      {alerts.undelivered > 0 && <UndeliveredAlerts alerts={alerts} />}
      {attention.partial && (
        <Notice tone="warn">
          Too many runs are unfinished for all of them to be examined, so more may be late or held
          up than this page says. <a href="/grid">The grid</a> has them all.
        </Notice>
      )}
    </div>
  );
}
