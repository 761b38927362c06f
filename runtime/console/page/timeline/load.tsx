// The chart of the load is also a slider, which picks the period whose runs are listed.

import { useState } from "preact/hooks";

import type { Schemas } from "../app/api";
import type { Clock } from "../app/clock";
import { counted, formatCount } from "../components";
import { at, Axis, contains, describeSpan, type Span } from "./axis";

interface Props {
  load: Schemas["TimelineLoad"];
  now: number;
  clock: Clock;
  picked: Span | undefined;
  onPick: (period: Span) => void;
}

type Period = Schemas["TimelineLoad"]["periods"][number] & Span;

export function describePeriod({ first, last }: Span, clock: Clock): string {
  const seconds = last - first < 60_000;
  const times = `${clock.dateTime(first, { seconds })}–${clock.time(last, { seconds })}`;
  return `${times} ${clock.zoneName(first)}`;
}

function readingOf(period: Period, now: number, clock: Clock): string {
  const runs = period.runs.toLocaleString("en-US", { maximumSignificantDigits: 3 });
  const parts = [
    `${runs} at once${period.first >= now ? " (forecast)" : ""}`,
    period.deadlines > 0 && counted(period.deadlines, "deadline"),
    period.late > 0 && `${formatCount(period.late)} late`,
  ];
  return `${describePeriod(period, clock)}: ${parts.filter(Boolean).join(", ")}`;
}

const keySteps: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageDown: -10,
  PageUp: 10,
  Home: -Infinity,
  End: Infinity,
};

export function LoadChart({ load, now, clock, picked, onPick }: Props) {
  const [pointed, setPointed] = useState<number>();

  const start = Date.parse(load.start);
  const length = load.period_seconds * 1000;
  const span = { first: start, last: start + length * load.periods.length };
  const periods = load.periods.map((period, index) => ({
    ...period,
    first: start + index * length,
    last: start + (index + 1) * length,
  }));

  const top = Math.max(Math.ceil(Math.max(...periods.map(({ runs }) => runs)) - 0.01), 1);
  const pickedIndex = periods.findIndex(({ first }) => first === picked?.first);
  const current = periods[pointed ?? pickedIndex];

  function onKeyDown(event: KeyboardEvent) {
    const step = keySteps[event.key];
    const period = periods[Math.min(Math.max(pickedIndex + (step ?? 0), 0), periods.length - 1)];

    if (step !== undefined && period) {
      event.preventDefault();
      setPointed(undefined);
      onPick(period);
    }
  }

  return (
    <div class="timeline-load">
      <div class="row muted small">
        <span>
          {current ? readingOf(current, now, clock) : "Pick a time to list what runs then."}
        </span>
        <span class="timeline-dates">{describeSpan(span, clock)}</span>
      </div>
      <div
        class="timeline-plot"
        role="slider"
        tabIndex={0}
        aria-label="Time whose runs are listed"
        aria-valuemin={0}
        aria-valuemax={periods.length - 1}
        aria-valuenow={Math.max(pickedIndex, 0)}
        aria-valuetext={current ? readingOf(current, now, clock) : "The whole day"}
        onKeyDown={onKeyDown}
        onPointerLeave={() => setPointed(undefined)}
      >
        <span class="timeline-top muted small">{formatCount(top)}</span>
        {periods.map((period, index) => (
          <div
            key={period.first}
            class={index === pickedIndex ? "timeline-period timeline-picked" : "timeline-period"}
            onPointerEnter={() => setPointed(index)}
            onClick={() => onPick(period)}
          >
            {period.runs > 0 && (
              <span
                class={period.first + length / 2 > now ? "timeline-will-run" : "timeline-has-run"}
                style={{ height: `${Math.min((100 * period.runs) / top, 100)}%` }}
              />
            )}
            {period.deadlines > 0 && (
              <span class={period.late > 0 ? "timeline-missed" : "timeline-deadline"} />
            )}
          </div>
        ))}
        {contains(span, now) && (
          <span class="timeline-now" style={at(span, now)}>
            <span class="small">now</span>
          </span>
        )}
      </div>
      <Axis span={span} clock={clock} most={7} />
      {load.runs_outside > 0 && (
        <p class="muted small">
          The chart leaves out {counted(load.runs_outside, "run")} far from the others in time.
        </p>
      )}
    </div>
  );
}
