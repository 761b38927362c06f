import { stored, useObservable } from "./observable";
import { useSession } from "./session";

export { useNow } from "./now";

/** This is a time as the API writes it, or milliseconds since 1970. */
export type Instant = string | number;

export const zoneChoice = stored<"project" | "utc" | "browser">("zone", "project");

export const browserZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

function zonePart(format: Intl.DateTimeFormat, time: Instant): string {
  const parts = format.formatToParts(new Date(time));
  return parts.find((part) => part.type === "timeZoneName")?.value ?? "";
}

/** Writes times in one zone, in the same form in every locale. */
export class Clock {
  private readonly offsets: Intl.DateTimeFormat;
  private readonly names: Intl.DateTimeFormat;

  constructor(readonly zone: string) {
    this.offsets = new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
    this.names = new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "short" });
  }

  /** Gives how many milliseconds the zone is ahead of UTC. */
  offset(time: Instant): number {
    const [, sign, hours = 0, minutes = 0] =
      /([+-])(\d+):(\d+)/.exec(zonePart(this.offsets, time)) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  }

  /** Gives "UTC", "EST" or "UTC+9". */
  zoneName(time: Instant): string {
    return zonePart(this.names, time).replace("GMT", "UTC").replace(/\+0$/, "");
  }

  date(time: Instant): string {
    return this.wall(time).slice(0, 10);
  }

  time(time: Instant, { seconds = false } = {}): string {
    return this.wall(time).slice(11, seconds ? 19 : 16);
  }

  dateTime(time: Instant, { seconds = false } = {}): string {
    return this.wall(time).slice(0, seconds ? 19 : 16);
  }

  private wall(time: Instant): string {
    return new Date(new Date(time).getTime() + this.offset(time)).toISOString().replace("T", " ");
  }
}

const clocks = new Map<string, Clock>();

function makeClock(zone: string): Clock {
  try {
    // The runtime calls the zone of an Oozie coordinator "Fixed/UTC+09:00:00".
    return new Clock(zone.replace(/^Fixed\/UTC([+-]\d\d:\d\d):00$/, "$1"));
  } catch {
    // The server's tzdata may have a zone that the browser lacks. Times then say that they are UTC.
    return new Clock("UTC");
  }
}

export function clockOf(zone: string): Clock {
  const clock = clocks.get(zone) ?? makeClock(zone);
  clocks.set(zone, clock);
  return clock;
}

/** Gives the clock of the zone that the user has chosen. */
export function useClock(projectZone?: string | null): Clock {
  const session = useSession();
  const zones = { project: projectZone ?? session.zone, utc: "UTC", browser: browserZone };

  return clockOf(zones[useObservable(zoneChoice)] ?? "UTC");
}

/** Gives "0.4s", "42s", "3m07s", "2h05m" or "3d04h". */
export function formatDuration(duration: number): string {
  const seconds = Math.floor(Math.max(duration, 0));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const padded = (count: number) => String(count).padStart(2, "0");

  if (seconds < 10 && duration > seconds) {
    return `${(Math.floor(duration * 10) / 10).toFixed(1)}s`;
  }
  if (minutes === 0) {
    return `${seconds}s`;
  }
  if (hours === 0) {
    return `${minutes}m${padded(seconds % 60)}s`;
  }
  if (hours < 48) {
    return `${hours}h${padded(minutes % 60)}m`;
  }
  return `${Math.floor(hours / 24)}d${padded(hours % 24)}h`;
}
