// The chart has a bar for each run. It shows how long runs took, or how near their deadlines came.

import { useState } from "preact/hooks";
import { navigate, runAddress } from "../app/address";
import type { Schemas } from "../app/api";
import { formatDuration, useNow } from "../app/clock";
import { RunLink, StateBadge, StateIcon, Time } from "../components";
import { plotOf, type Measure } from "./plot";

type Run = Schemas["JobRun"];

function Reading({ run, zone }: { run: Run; zone: string }) {
  return (
    <>
      <StateBadge state={run.state} late={run.late} />
      <RunLink id={run.id} date={run.date} />
      {run.duration !== null && <span>took {formatDuration(run.duration)}</span>}
      {run.started && (
        <span class="muted">
          started <Time value={run.started} zone={zone} />
        </span>
      )}
      {run.deadline && (
        <span class="muted">
          deadline <Time value={run.deadline} zone={zone} />
        </span>
      )}
    </>
  );
}

export function RunChart({ job, measure }: { job: Schemas["Job"]; measure: Measure }) {
  const { runs } = job;
  const plot = plotOf(job, measure, useNow(5000));
  const height = (seconds: number) => `${(100 * Math.min(seconds, plot.top)) / plot.top}%`;

  const [pickedId, setPickedId] = useState<string>();
  const keyOf = (run: Run) => `${run.date} ${run.id}`;
  const picked =
    runs.find((run) => keyOf(run) === pickedId) ??
    runs.filter((run) => run.started ?? run.late).at(-1) ??
    runs.at(-1);
  const place = picked ? runs.indexOf(picked) : 0;

  const onKeyDown = (event: KeyboardEvent) => {
    const places: Record<string, number | undefined> = {
      ArrowLeft: place - 1,
      ArrowRight: place + 1,
      Home: 0,
      End: runs.length - 1,
    };
    const next = runs[places[event.key] ?? -1];

    if (next && !event.altKey) {
      setPickedId(keyOf(next));
      event.preventDefault();
    } else if (event.key === "Enter" && picked) {
      navigate(runAddress(picked.id, picked.date));
    }
  };

  return (
    <figure class="job-chart">
      <div
        class="job-plot"
        role="group"
        aria-label="A bar for each run. The arrow keys pick one, and Enter opens it."
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {plot.ticks.map((tick) => (
          <div key={tick} class="job-tick" style={{ bottom: height(tick) }} aria-hidden="true">
            <span>{tick === 0 ? "0" : formatDuration(tick)}</span>
          </div>
        ))}
        {plot.bars.map(({ run, from, to, deadline }) => (
          <a
            key={keyOf(run)}
            class={`job-slot state-${run.state} ${run === picked ? "is-picked" : ""}`}
            href={runAddress(run.id, run.date)}
            tabIndex={-1}
            aria-hidden="true"
            onMouseMove={() => setPickedId(keyOf(run))}
          >
            {to !== undefined && (
              <span
                class={to > plot.top ? "job-bar is-cut" : "job-bar"}
                style={{ top: `calc(100% - ${height(to)})`, bottom: height(from) }}
              />
            )}
            {deadline !== undefined && (
              <span class="job-deadline" style={{ bottom: height(deadline) }} />
            )}
            {(run.state !== "succeeded" || run.late) && (
              <StateIcon state={run.state === "succeeded" ? "late" : run.state} />
            )}
          </a>
        ))}
        {plot.levels.map(({ title, seconds }) => (
          <div key={title} class="job-level" style={{ bottom: height(seconds) }}>
            <span>
              {title}
              <br />
              {formatDuration(seconds)}
            </span>
          </div>
        ))}
      </div>
      <div class="job-axis muted small">
        <span>{runs[0]?.date}</span>
        <span>{runs.at(-1)?.date}</span>
      </div>
      <figcaption aria-live="polite">
        {picked && <Reading run={picked} zone={job.zone} />}
      </figcaption>
    </figure>
  );
}
