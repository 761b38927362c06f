// A plot says where the parts of a job's chart lie. All of its numbers are seconds.

import type { Schemas } from "../app/api";

type Run = Schemas["JobRun"];

// A bar is as high as its run's last attempt was long. With "finish" it reaches from that attempt's
// start to its end, both counted from when the run was due.
export type Measure = "duration" | "finish";

export interface Bar {
  run: Run;
  from: number;

  // A run that has not started has no bar.
  to: number | undefined;
  deadline?: number | undefined;
}

export interface Plot {
  bars: Bar[];
  levels: { title: string; seconds: number }[];
  ticks: number[];

  // A bar that reaches beyond this is cut off.
  top: number;
}

function secondsBetween(from: string, to: string | number): number {
  return Math.max(0, (new Date(to).getTime() - new Date(from).getTime()) / 1000);
}

function durationOf(run: Run, now: number): number | undefined {
  const isRunning = run.state === "running";
  return isRunning && run.started ? secondsBetween(run.started, now) : (run.duration ?? undefined);
}

function finishBar(run: Run, now: number): Bar {
  if (!run.due) {
    return { run, from: 0, to: undefined };
  }

  const duration = durationOf(run, now);
  const from = run.started ? secondsBetween(run.due, run.started) : 0;
  return {
    run,
    from,
    to: duration === undefined ? undefined : from + duration,
    deadline: run.deadline ? secondsBetween(run.due, run.deadline) : undefined,
  };
}

function highest(values: (number | undefined)[]): number {
  return values.reduce<number>((most, value) => Math.max(most, value ?? 0), 0);
}

function axisUpTo(most: number): Pick<Plot, "ticks" | "top"> {
  const [minute, hour, day] = [60, 3600, 86_400];
  const steps = [
    0.5,
    ...[1, minute].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
    ...[1, 2, 3, 6, 12].map((count) => count * hour),
  ];

  const step = steps.find((size) => 4 * size >= most) ?? Math.ceil(most / 4 / day) * day;
  const count = Math.floor(most / step) + 1;
  return { ticks: Array.from({ length: count + 1 }, (_, tick) => tick * step), top: count * step };
}

export function plotOf(job: Schemas["Job"], measure: Measure, now: number): Plot {
  if (measure === "finish") {
    const bars = job.runs.map((run) => finishBar(run, now));
    const deadline = highest(bars.map((bar) => bar.deadline));

    // A backfill ends months after it was due, and would flatten all the others.
    const latest = Math.min(highest(bars.map((bar) => bar.to)), 2 * deadline);
    return { bars, levels: [], ...axisUpTo(Math.max(deadline, latest)) };
  }

  const bars = job.runs.map((run) => ({ run, from: 0, to: durationOf(run, now) }));
  const longest = highest([...bars.map((bar) => bar.to), job.usual_duration ?? 0]);

  const levels: Plot["levels"] = [];
  if (job.usual_duration !== null) {
    levels.push({ title: "usual", seconds: job.usual_duration });
  }
  if (job.time_limit !== null && job.time_limit <= 2 * longest) {
    levels.push({ title: "limit", seconds: job.time_limit });
  }
  return { bars, levels, ...axisUpTo(highest([longest, ...levels.map((one) => one.seconds)])) };
}
