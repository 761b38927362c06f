import "./time.css";

import { clockOf, formatDuration, type Instant, useClock, useNow } from "../app/clock";

interface TimeProps {
  value: Instant | null | undefined;
  /** This is the project's zone. The user may have chosen to see another. */
  zone?: string | null;
  show?: "datetime" | "time" | "ago";
  seconds?: boolean;
}

const nothing = <span class="muted">–</span>;

function describeAge(seconds: number): string {
  const span = formatDuration(Math.floor(Math.abs(seconds))).replace(/(?<=m)\d+s$/, "");
  return seconds > -2 ? `${span} ago` : `in ${span}`;
}

export function Time({ value, zone, show = "datetime", seconds }: TimeProps) {
  const clock = useClock(zone);
  const now = useNow(show === "ago" && 1000);

  if (value == null) {
    return nothing;
  }

  const instant = new Date(value);
  const inFull = [...new Set([clock, clockOf("UTC")])].map(
    (each) => `${each.dateTime(value, { seconds: true })} ${each.zone}`,
  );

  return (
    <time class="time" dateTime={instant.toISOString()} title={inFull.join("\n")}>
      {show === "ago" ? (
        describeAge((now - instant.getTime()) / 1000)
      ) : (
        <>
          {show === "time" ? clock.time(value, { seconds }) : clock.dateTime(value, { seconds })}{" "}
          <span class="time-zone">{clock.zoneName(value)}</span>
        </>
      )}
    </time>
  );
}

interface DurationProps {
  seconds?: number | null;
  from?: Instant | null;
  /** Without this, the duration runs on from `from`. */
  to?: Instant | null;
}

export function Duration({ seconds, from, to }: DurationProps) {
  const now = useNow(from != null && to == null && 1000);

  if (from != null) {
    const elapsed = (new Date(to ?? now).getTime() - new Date(from).getTime()) / 1000;
    seconds = to == null ? Math.floor(elapsed) : elapsed;
  }

  return seconds == null ? nothing : <span class="time">{formatDuration(seconds)}</span>;
}
