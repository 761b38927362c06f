import { useQuery } from "../app/address";
import type { Schemas } from "../app/api";
import type { Clock } from "../app/clock";
import { Button, Time } from "../components";
import { Gantt } from "./gantt";

interface Props {
  path: Schemas["TimelinePath"];
  now: number;
  clock: Clock;
}

function titleOf(reason: Props["path"]["reason"], end: Schemas["TimelineRun"]): string {
  if (reason === "deadline") {
    return end.late ? "Past its deadline" : "Closest to its deadline";
  }
  return { chosen: "Path to", stuck: "Held up for good", last: "Last to finish" }[reason];
}

export function CriticalPath({ path: { reason, steps }, now, clock }: Props) {
  const [, setQuery] = useQuery();
  const end = steps.at(-1)?.run;

  if (!end) {
    return null;
  }

  return (
    <div class="timeline-path">
      <div class="timeline-path-head row">
        <h3>
          {titleOf(reason, end)}: <bdi>{end.id}</bdi>
        </h3>
        {end.deadline && (
          <span class="muted small">
            deadline <Time value={end.deadline} zone={clock.zone} />
          </span>
        )}
        {reason === "chosen" && (
          <Button
            small
            kind="quiet"
            icon="close"
            aria-label="Hide this path"
            onClick={() => setQuery({ run: null })}
          />
        )}
      </div>
      <Gantt label={`Critical path to ${end.id}`} rows={steps} now={now} clock={clock} />
    </div>
  );
}
