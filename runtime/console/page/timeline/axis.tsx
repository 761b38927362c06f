import { type Clock } from "../app/clock";

/** A span goes from one time to a later one, in milliseconds since 1970. */
export interface Span {
  first: number;
  last: number;
}

export function contains(span: Span, time: number): boolean {
  return span.first <= time && time <= span.last;
}

/** Gives a time's place along the span, for CSS. One outside it is at the nearer end. */
export function placeOf(span: Span, time: number): number {
  return 100 * Math.min(Math.max((time - span.first) / (span.last - span.first), 0), 1);
}

export function between(span: Span, first: number, last: number) {
  const left = placeOf(span, first);
  return { left: `${left}%`, width: `${placeOf(span, last) - left}%` };
}

export function at(span: Span, time: number) {
  return { left: `${placeOf(span, time)}%` };
}

const minute = 60;
const hour = 60 * minute;
const day = 24 * hour;

const roundSteps = [
  ...[1, 2, 5, 10, 15, 30],
  ...[1, 2, 5, 10, 15, 30].map((count) => count * minute),
  ...[1, 2, 3, 6, 12].map((count) => count * hour),
];

/** Gives round times of the clock, and their labels. A midnight is labelled with its date. */
function ticksOf(span: Span, clock: Clock, most: number) {
  const least = (span.last - span.first) / most / 1000;
  const step =
    1000 * (roundSteps.find((seconds) => seconds >= least) ?? Math.ceil(least / day) * day);
  const offset = clock.offset(span.first);

  const ticks = [];
  const first = Math.ceil((span.first + offset) / step) * step - offset;

  for (let time = first; time <= span.last; time += step) {
    const text = clock.time(time, { seconds: step < minute * 1000 });
    const isDate = step >= day * 1000 || text === "00:00";
    ticks.push({ time, label: isDate ? clock.date(time).slice(5) : text });
  }

  // A label at the very edge would stick out.
  return ticks.filter(({ time }) => Math.abs(placeOf(span, time) - 50) < 48);
}

export function Axis({ span, clock, most }: { span: Span; clock: Clock; most: number }) {
  return (
    <div class="timeline-axis" aria-hidden="true">
      {ticksOf(span, clock, most).map(({ time, label }) => (
        <span key={time} style={at(span, time)}>
          {label}
        </span>
      ))}
    </div>
  );
}

/** Gives "2027-01-05, UTC", or both dates of a span that has more than one. */
export function describeSpan(span: Span, clock: Clock): string {
  const dates = new Set([clock.date(span.first), clock.date(span.last)]);
  return `${[...dates].join(" to ")}, ${clock.zoneName(span.first)}`;
}
