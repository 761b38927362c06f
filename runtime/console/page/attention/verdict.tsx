// The verdict is what can be read at a glance. It says that all is well only when that is known.

import type { ComponentChildren } from "preact";

import type { Schemas } from "../app/api";
import type { Poll } from "../app/poll";
import { counted, Icon, type IconName, type Tone } from "../components";
import { hasStopped, unservedProjects } from "./service";

type Attention = Schemas["Attention"];
type Forecast = Poll<Schemas["ForecastSummary"]>;

/** The section or notice with this id says more. */
interface Finding {
  id: string;
  text: string;
}

function finding(id: string, count: number, one: string, many: string): Finding[] {
  return count > 0 ? [{ id, text: counted(count, one, many) }] : [];
}

function troublesIn(attention: Attention, forecast: Forecast): Finding[] {
  const { failures, late, workers, projects, alerts } = attention;
  const willMiss = forecast.data?.deadlines.will_miss ?? 0;
  const stuck = willMiss > 0 ? 0 : (forecast.data?.troubles.count ?? 0);
  const undelivered = alerts.failed_delivery ? alerts.undelivered : 0;

  return [
    ...finding("failures", failures.count, "root failure", "root failures"),
    ...finding("late", late.count, "late run", "late runs"),
    ...finding("coming", willMiss, "run will be late", "runs will be late"),
    ...finding("coming", stuck, "run needs help to start", "runs need help to start"),
    ...finding("service", workers.dead.length, "dead worker", "dead workers"),
    ...finding("service", workers.abandoned_runs, "abandoned run", "abandoned runs"),
    ...(projects.some(hasStopped) ? [{ id: "service", text: "ticks have stopped" }] : []),
    ...finding("service", undelivered, "undelivered alert", "undelivered alerts"),
  ];
}

/** These do not spoil the day, but are not to be forgotten. */
function remindersIn({ paused, older }: Attention): Finding[] {
  return [
    ...finding("paused", paused.jobs, "paused job", "paused jobs"),
    ...finding("older", older.failures, "older failure", "older failures"),
  ];
}

/** Gives the reason why it cannot be said that no run will be late, if there is one. */
function doubtOf({ data, error }: Forecast, { partial }: Attention): string | undefined {
  if (partial) {
    return "Too many runs are unfinished for all of them to be examined.";
  }
  if (!data) {
    return error ? "The forecast could not be made." : "The forecast is on its way.";
  }
  if (!data.basis.has_history) {
    return "No job has been timed yet, so nothing says whether runs will be late.";
  }
  if (data.deadlines.in_doubt > 0) {
    return `The forecast cannot tell about ${counted(data.deadlines.in_doubt, "deadline")}.`;
  }
  return undefined;
}

interface BannerProps {
  tone: Tone;
  icon: IconName;
  title: ComponentChildren;
  reminders: Finding[];
  children?: ComponentChildren;
}

function showFinding(id: string) {
  const element = document.getElementById(id);
  element?.setAttribute("tabindex", "-1");
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "start" });
}

function FindingButtons({ findings, kind }: { findings: Finding[]; kind: string }) {
  return (
    <>
      {findings.map(({ id, text }) => (
        <button key={text} type="button" class={kind} onClick={() => showFinding(id)}>
          {text}
        </button>
      ))}
    </>
  );
}

function Banner({ tone, icon, title, reminders, children }: BannerProps) {
  return (
    <div class={`attention-verdict tone-${tone}`} role="status" aria-label="Verdict">
      <Icon name={icon} />
      <div>
        <h2>{title}</h2>
        {children && <p>{children}</p>}
      </div>
      <div class="row">
        <FindingButtons findings={reminders} kind="button" />
      </div>
    </div>
  );
}

export function Verdict({ attention, forecast }: { attention: Attention; forecast: Forecast }) {
  const troubles = troublesIn(attention, forecast);
  const reminders = remindersIn(attention);
  const doubt = doubtOf(forecast, attention);

  if (troubles.length > 0) {
    const title = <FindingButtons findings={troubles} kind="attention-finding" />;
    return <Banner tone="bad" icon="alert" title={title} reminders={reminders} />;
  }
  if (attention.projects.length === 0) {
    return (
      <Banner tone="warn" icon="inbox" title="This store has no jobs" reminders={reminders}>
        Deploy a plan with <code>pwc-run worker --follow PLAN</code>, or check <code>--store</code>.
      </Banner>
    );
  }
  if (unservedProjects(attention).length > 0) {
    return (
      <Banner tone="warn" icon="alert" title="Nothing is starting runs" reminders={reminders}>
        No current run has failed or is late.
      </Banner>
    );
  }
  if (doubt) {
    return (
      <Banner tone="info" icon="info" title="No trouble so far" reminders={reminders}>
        No current run has failed or is late. {doubt}
      </Banner>
    );
  }
  return (
    <Banner
      tone="good"
      icon="check"
      title={reminders.length > 0 ? "All is well today" : "All is well"}
      reminders={reminders}
    >
      No current run has failed or is late, and none is expected to be late.
    </Banner>
  );
}
