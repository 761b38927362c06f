import { useState } from "preact/hooks";

import { useQuery } from "../app/address";
import type { Schemas } from "../app/api";
import type { Clock } from "../app/clock";
import { Button, counted, Icon, Section, Time } from "../components";
import { Gantt, Lateness } from "./gantt";

type Path = Schemas["TimelinePath"];
type Run = Schemas["TimelineRun"];

interface PathProps {
  path: Path;
  end: Run;
  now: number;
  clock: Clock;
  startsOpen: boolean;
}

function titleOf({ reason }: Path, end: Run): string {
  if (reason === "deadline") {
    return end.late ? "Past its deadline" : "Closest to its deadline";
  }
  return { chosen: "Path to", stuck: "Held up for good", last: "Last to finish" }[reason];
}

function CriticalPath({ path, end, now, clock, startsOpen }: PathProps) {
  const [, setQuery] = useQuery();
  const [isOpen, setOpen] = useState(startsOpen);
  const length = path.steps.reduce((sum, step) => sum + 1 + step.runs_left_out, 0);

  return (
    <div class="timeline-path">
      <div class="timeline-path-head row">
        <h3>
          <button
            type="button"
            class="timeline-path-toggle"
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            <Icon name={isOpen ? "down" : "right"} />
            <span>
              {titleOf(path, end)}: <bdi>{end.id}</bdi>
            </span>
          </button>
        </h3>
        <span class="muted small">
          {counted(length, "run")}
          {end.deadline && (
            <>
              , deadline <Time value={end.deadline} zone={clock.zone} />
            </>
          )}
        </span>
        {!isOpen && <Lateness run={end} now={now} />}
        {path.reason === "chosen" && (
          <Button
            small
            kind="quiet"
            icon="close"
            aria-label="Hide this path"
            onClick={() => setQuery({ run: null })}
          />
        )}
      </div>
      {isOpen && (
        <Gantt label={`Critical path to ${end.id}`} rows={path.steps} now={now} clock={clock} />
      )}
    </div>
  );
}

/** The first path of each kind is open, unless one has been chosen. */
export function CriticalPaths({ paths, ...frame }: { paths: Path[]; now: number; clock: Clock }) {
  const hasChosen = paths[0]?.reason === "chosen";

  if (paths.length === 0) {
    return null;
  }

  return (
    <Section
      id="paths"
      title="Critical paths"
      hint="Each run waits last for the one above it"
      flush
    >
      {paths.map((path, index) => {
        const end = path.steps.at(-1)?.run;
        const startsOpen = hasChosen ? index === 0 : path.reason !== paths[index - 1]?.reason;

        return (
          end && (
            <CriticalPath
              key={`${path.reason} ${end.id}`}
              {...{ path, end, startsOpen }}
              {...frame}
            />
          )
        );
      })}
    </Section>
  );
}
