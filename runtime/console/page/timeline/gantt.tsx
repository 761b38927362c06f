// A Gantt chart has a row for each run. All that its bars show is also said in words.

import { type ComponentChildren, Fragment } from "preact";

import type { Schemas } from "../app/api";
import { type Clock, formatDuration } from "../app/clock";
import { counted, Icon, Prose, RunLink, StateIcon, Tag } from "../components";
import { at, Axis, between, contains, describeSpan, type Span } from "./axis";

type Run = Schemas["TimelineRun"];

export interface GanttRow {
  run: Run;
  ready?: string | null;
  runs_left_out?: number;
}

function timeOf(text: string | null | undefined): number[] {
  return text ? [Date.parse(text)] : [];
}

function busySpan({ start_ms: first, seconds }: Run): Span | undefined {
  return first === null ? undefined : { first, last: first + 1000 * (seconds ?? 0) };
}

function hasStarted({ state }: Run): boolean {
  return state !== null && state !== "waiting";
}

/** The other times are whole seconds, so a shorter wait than this may be none. */
const leastWait = 2000;

/** A deadline that is far off would squeeze the bars, so the span reaches only for near ones. */
function spanOf(rows: readonly GanttRow[], now: number): Span | undefined {
  const times = rows.flatMap(({ run, ready }) => [
    ...Object.values<number>({ ...busySpan(run) }),
    ...timeOf(ready),
  ]);
  if (times.length === 0) {
    return undefined;
  }

  const [first, last] = [Math.min(...times), Math.max(...times)];
  const reach = Math.max(2 * (last - first), 2000);
  const marks = [now, ...rows.flatMap(({ run }) => timeOf(run.deadline))];
  const near = marks.filter((time) => contains({ first: first - reach, last: last + reach }, time));

  return { first: Math.min(first, ...near), last: Math.max(last, ...near) + reach / 60 };
}

function Track({ row: { run, ready }, span, now }: { row: GanttRow; span: Span; now: number }) {
  const busy = busySpan(run);
  const [readyTime] = timeOf(ready);
  const [deadline] = timeOf(run.deadline);
  const isAhead = !hasStarted(run) || run.state === "running";

  return (
    <div class="timeline-track" aria-hidden="true">
      {busy && readyTime !== undefined && readyTime + leastWait < busy.first && (
        <span class="timeline-wait" style={between(span, readyTime, busy.first)} />
      )}
      {busy && hasStarted(run) && (
        <span
          class={`timeline-ran state-${run.state ?? ""}`}
          style={between(span, busy.first, isAhead ? Math.max(busy.first, now) : busy.last)}
        />
      )}
      {busy && isAhead && run.finish && (
        <span
          class="timeline-expected"
          style={between(span, Math.max(busy.first, now), busy.last)}
        />
      )}
      {contains(span, now) && <span class="timeline-now" style={at(span, now)} />}
      {deadline !== undefined && contains(span, deadline) && (
        <span
          class={run.late ? "timeline-missed" : "timeline-deadline"}
          style={at(span, deadline)}
        />
      )}
    </div>
  );
}

export function Lateness({ run, now }: { run: Run; now: number }) {
  const [deadline] = timeOf(run.deadline);
  const [finish] = run.stuck ? [] : timeOf(run.finish);

  if (deadline === undefined) {
    return null;
  }
  if (run.late) {
    const verb = deadline > now ? "will be late" : "late";
    const by = finish === undefined ? "" : ` by ${formatDuration((finish - deadline) / 1000)}`;
    return (
      <Tag tone="warn">
        <Icon name="clock" />
        {verb + by}
      </Tag>
    );
  }
  if (finish === undefined) {
    return run.late === null ? <Tag>deadline in doubt</Tag> : null;
  }

  const spare = `${formatDuration((deadline - finish) / 1000)} to spare`;
  return run.late === null ? <Tag>at most {spare}</Tag> : <Tag tone="good">{spare}</Tag>;
}

interface TimesProps {
  run: Run;
  span: Span | undefined;
  now: number;
  clock: Clock;
}

function Times({ run, span, now, clock }: TimesProps) {
  const seconds = span !== undefined && span.last - span.first < 20 * 60_000;
  const [finish] = timeOf(run.finish);

  if (!run.start) {
    return <span class="muted">{run.stuck ? "Will not start" : "No times"}</span>;
  }

  return (
    <>
      {clock.time(run.start, { seconds })}–{run.finish ? clock.time(run.finish, { seconds }) : "?"}{" "}
      <span class="muted">
        {finish !== undefined && finish > now && "about "}
        {run.seconds !== null && formatDuration(run.seconds)}
      </span>
    </>
  );
}

interface Props {
  label: string;
  rows: readonly GanttRow[];
  now: number;
  clock: Clock;
  /** This follows a run's id. */
  extra?: (run: Run) => ComponentChildren;
}

export function Gantt({ label, rows, now, clock, extra }: Props) {
  const span = spanOf(rows, now);

  return (
    <div class="timeline-gantt">
      {span && (
        <div class="timeline-row timeline-head">
          <span class="muted small">{describeSpan(span, clock)}</span>
          <Axis span={span} clock={clock} most={5} />
        </div>
      )}
      <ol aria-label={label}>
        {rows.map((row) => (
          <Fragment key={`${row.run.date} ${row.run.id}`}>
            {!!row.runs_left_out && (
              <li class="timeline-row muted">… {counted(row.runs_left_out, "more run")}</li>
            )}
            <li class="timeline-row">
              <div class="timeline-name">
                <StateIcon state={row.run.state ?? "missing"} />
                <div>
                  <RunLink id={row.run.id} date={row.run.date} /> {extra?.(row.run)}
                  {row.run.remark && (
                    <div class="muted small">
                      <Prose text={row.run.remark} zone={clock.zone} />
                    </div>
                  )}
                </div>
              </div>
              {span && <Track row={row} span={span} now={now} />}
              <div class="timeline-times small">
                <span>
                  <Times run={row.run} span={span} now={now} clock={clock} />
                </span>
                <Lateness run={row.run} now={now} />
              </div>
            </li>
          </Fragment>
        ))}
      </ol>
    </div>
  );
}

export function Legend() {
  const marks = [
    ["timeline-ran state-running", "ran"],
    ["timeline-expected", "forecast"],
    ["timeline-wait", "ready, but waiting"],
    ["timeline-deadline", "deadline"],
    ["timeline-missed", "missed, or will be"],
    ["timeline-now", "now"],
  ] as const;

  return (
    <div class="timeline-legend row muted small" aria-hidden="true">
      {marks.map(([classes, words]) => (
        <span key={words} class="row">
          <span class="timeline-track">
            <span class={classes} />
          </span>
          {words}
        </span>
      ))}
    </div>
  );
}
