// A project whose dates are the real ones. Its zone is one in which it is just past noon, so no test
// meets a midnight, and the runs of yesterday have been due for 12 to 13 hours.

import type { Scene } from "./harness";

const start = Date.now();
const offsetHours = 12 - new Date(start).getUTCHours();

/** Gives the date so many days after today. */
export function day(days: number): string {
  return new Date(start + (24 * days + offsetHours) * 3_600_000).toISOString().slice(0, 10);
}

export const yesterday = day(-1);

export function runId(name: string, date = yesterday): string {
  return `sh_${name}_${date}`;
}

/** The job makes the product of its own name. */
export function sh(name: string, needs: string[] = [], command = "true"): string {
  const quoted = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const dated = (product: string) => `${quoted(product)} + "_#{_date_}"`;

  return `sh { name ${quoted(name)}; produce [${dated(name)}]
    require [${needs.map(dated).join(", ")}]; commands ${quoted(command)} }\n`;
}

/** A command that ends once the file `gate` is there. */
export const gated = "until [ -e gate ]; do sleep 0.05; done";

export async function buildForToday(s: Scene, jobs: string[], settings = ""): Promise<void> {
  const zone = `Etc/GMT${offsetHours > 0 ? "-" : "+"}${Math.abs(offsetHours)}`;
  const dates = `[dates]\nfirst = ${day(-30)}\nlast = ${day(30)}\n`;

  await s.build(jobs.join(""), `zone = "${zone}"\n${settings}\n${dates}`);
}

export async function sql(s: Scene, statement: string): Promise<void> {
  const script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
  await s.call(["python3", "-c", script, ".pwc/state.db", statement]);
}

/** The runs of the day before yesterday succeed, and each job has then taken an hour. */
export async function makeHistory(s: Scene): Promise<void> {
  s.write("gate");
  await s.run(day(-2));
  await s.call("rm gate");
  await sql(s, "UPDATE pwc_timings SET durations = '3600000'");
}
