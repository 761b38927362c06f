import { useState } from "preact/hooks";

import { type ApiError, asApiError, type Body, post, type Schemas } from "../app/api";
import { Button, counted, Notice, StateBadge } from "../components";
import { ChangeDialog } from "./change_dialog";
import { Message, Refusal, Revealed } from "./feedback";
import { askForDates, Checkbox, type GivenState, givenStates, Input, Select } from "./fields";
import { useDates, useProject } from "./fields";

function Simulated({ simulation }: { simulation: Schemas["Simulation"] }) {
  return (
    <Revealed>
      <Notice tone={simulation.runs.length > 0 ? "warn" : "good"}>
        {simulation.summary.map((line) => (
          <p key={line}>
            <Message text={line.trim()} />
          </p>
        ))}
      </Notice>
      {simulation.runs.length > 0 && (
        <ul class="action-list" aria-label="Runs in trouble" tabIndex={0}>
          {simulation.runs.map((run) => (
            <li key={`${run.date} ${run.id}`}>
              <span class="action-name">{run.id}</span>
              <StateBadge state={run.state === "succeeded" ? "late" : run.state} />
              {run.note && <p class="action-output muted small">{run.note}</p>}
            </li>
          ))}
          {simulation.next && (
            <li class="muted">Narrow the dates or the filter to see the rest.</li>
          )}
        </ul>
      )}
    </Revealed>
  );
}

function Simulator({ runs }: { runs: Body<"/actions/simulate"> }) {
  const [slots, setSlots] = useState("2");
  const [isBusy, setBusy] = useState(false);
  const [result, setResult] = useState<{
    key: string;
    simulation?: Schemas["Simulation"];
    error?: ApiError;
  }>();

  const body = { ...runs, slots: Number(slots), timings: true, only_trouble: true };
  const key = JSON.stringify(body);

  async function simulate() {
    setBusy(true);
    setResult(
      await post("/actions/simulate", { body }).then(
        (simulation) => ({ key, simulation }),
        (error: unknown) => ({ key, error: asApiError(error) }),
      ),
    );
    setBusy(false);
  }

  const { simulation, error } = result?.key === key ? result : {};
  return (
    <div class="stack">
      <p class="muted small">
        This schedules the dates on a virtual clock, with each job's usual duration. It takes every
        job to succeed and all else to be there. Nothing runs.
      </p>
      <div class="action-slots">
        <Input label="Runs at once" type="number" value={slots} onChange={setSlots} />
        <Button icon="play" busy={isBusy} onClick={() => void simulate()}>
          Simulate
        </Button>
      </div>
      <div class="stack" role="status">
        {simulation && <Simulated simulation={simulation} />}
      </div>
      {error && (
        <Revealed>
          <Refusal error={error} />
        </Revealed>
      )}
    </div>
  );
}

export interface BackfillProps {
  jobs?: string[];
  filter?: string;
  dates?: string;
  project?: string | null;
}

const fates = [
  ["keep", "Keep their states"],
  ["reset", "Start afresh"],
  ["known_only", "Keep their states, and refuse if any run is new"],
] as const;

export function BackfillDialog({ jobs, ...initial }: BackfillProps) {
  const { dates, fields } = useDates(initial.dates);
  const { project, field } = useProject(initial.project);
  const [filter, setFilter] = useState(initial.filter ?? "");

  const [fate, setFate] = useState<(typeof fates)[number][0]>("keep");
  const [downstream, setDownstream] = useState(false);
  const [state, setState] = useState<GivenState | "">("");
  const [priority, setPriority] = useState("");

  const runs = dates && { dates, jobs, project, filter: filter || undefined };
  const options = {
    ...(fate !== "keep" && { [fate]: true }),
    downstream,
    state: state || undefined,
    priority: priority ? Number(priority) : undefined,
  };

  return (
    <ChangeDialog
      title={`Backfill ${jobs?.length === 1 ? jobs.join() : jobs ? counted(jobs.length, "job") : "some dates"}`}
      verb="Backfill"
      noun="run"
      request={runs ? { path: "/actions/backfill", body: { ...runs, ...options } } : askForDates}
      startsInField
      after={
        runs && (
          <details class="action-details">
            <summary>Would they all start, and how long would it take?</summary>
            <Simulator runs={runs} />
          </details>
        )
      }
    >
      {fields}
      <div class="action-fields">
        <Input
          label="Only ids that match"
          placeholder="A regular expression"
          value={filter}
          onChange={setFilter}
        />
        <Select
          label="Runs that are there already"
          value={fate}
          onChange={setFate}
          options={fates}
        />
        {!jobs && field}
      </div>

      <details class="action-details">
        <summary>More options</summary>
        <div class="stack">
          <div class="action-fields">
            <Select
              label="State of new runs"
              value={state}
              onChange={setState}
              options={[["", "As the plan says"], ...givenStates]}
            />
            <Input
              label="Priority (lower starts first)"
              type="number"
              placeholder="As the plan says"
              value={priority}
              onChange={setPriority}
            />
          </div>
          <Checkbox value={downstream} onChange={setDownstream}>
            Set all that is downstream back to waiting, on any date
          </Checkbox>
        </div>
      </details>
    </ChangeDialog>
  );
}
