// These dialogs change runs that the store has.

import { useState } from "preact/hooks";

import type { Schemas } from "../app/api";
import { Choice } from "../components";
import { ChangeDialog } from "./change_dialog";
import { askForDates, Checkbox, type GivenState, givenStates, Select, useDates } from "./fields";

export interface Target {
  /** This ends the dialog's title: an id, or "12 jobs × 3 dates". */
  name: string;
  selection: Schemas["Selection"];
  /** The dialog begins with only the failures, if it offers a choice of states. */
  hasFailures?: boolean;
  /** It is known to have no Oozie workflow. */
  isPlain?: boolean;
}

const scopes = {
  Failed: ["failed", "timedout"],
  Finished: ["failed", "timedout", "succeeded"],
  Waiting: ["waiting"],
  All: undefined,
} satisfies Record<string, Schemas["State"][] | undefined>;

type Scope = keyof typeof scopes;

/** Lets a selection of runs in any state be narrowed to some. */
function useScope({ selection, hasFailures }: Target) {
  const [scope, setScope] = useState<Scope>(hasFailures ? "Failed" : "All");
  const isOpen = !selection.states && selection.ids?.length !== 1;
  const options = (Object.keys(scopes) as Scope[]).map((id) => ({ id, title: id }));

  return {
    selection: isOpen ? { ...selection, states: scopes[scope] } : selection,
    field: isOpen && <Choice label="States" value={scope} onChange={setScope} options={options} />,
  };
}

const manners = [
  ["afresh", "Start afresh, and remove their done-flags"],
  ["resume", "Go on from their failed steps"],
  ["keep_flags", "Start afresh, and keep their done-flags"],
  ["cleanup", "Start afresh, and delete their outputs"],
] as const;

interface RerunProps {
  target: Target;
  downstream?: boolean;
  resume?: boolean;
  asksDates?: boolean;
}

export function RerunDialog({ target, asksDates, ...initial }: RerunProps) {
  const { selection, field } = useScope(target);
  const range = useDates(undefined);
  const dates = asksDates ? range.dates : selection.dates;

  const [downstream, setDownstream] = useState(initial.downstream ?? false);
  const [changed, setChanged] = useState(false);
  const [manner, setManner] = useState<(typeof manners)[number][0]>(
    initial.resume ? "resume" : "afresh",
  );

  const offersChanged = selection.ids?.length !== 1 && manner !== "resume";
  const body = {
    ...selection,
    dates,
    downstream,
    changed: changed && offersChanged,
    ...(manner !== "afresh" && { [manner]: true }),
  };

  return (
    <ChangeDialog
      title={`Rerun ${target.name}`}
      verb="Rerun"
      noun="run"
      request={asksDates && !dates ? askForDates : { path: "/actions/rerun", body }}
      startsInField={asksDates}
    >
      {asksDates && range.fields}
      {field}
      <div>
        <Checkbox value={downstream} onChange={setDownstream}>
          Also all that is downstream, on any date
        </Checkbox>
        {offersChanged && (
          <Checkbox value={changed} onChange={setChanged}>
            Only what ran before a deploy changed its commands, and what follows from that
          </Checkbox>
        )}
      </div>
      {!target.isPlain && (
        <Select label="Oozie workflows" value={manner} onChange={setManner} options={manners} />
      )}
    </ChangeDialog>
  );
}

const meanings: Record<GivenState, string> = {
  succeeded: "Nothing runs, and what needs the run's products may start.",
  failed: "It does not run, and what needs it waits.",
  timedout: "It does not run, and what needs it waits.",
  skipped: "It does not run and is no failure, but what needs it still waits.",
  suspended: "It does not start until it is rerun, and what needs it waits.",
  discarded: "It is given up, and what needs it waits.",
  waiting: "It runs again, with all of its retries.",
};

export function MarkDialog({ target, state: initial }: { target: Target; state: GivenState }) {
  const { selection, field } = useScope(target);
  const [state, setState] = useState(initial);

  return (
    <ChangeDialog
      title={`Mark ${target.name}`}
      verb="Mark"
      noun="run"
      request={{ path: "/actions/mark", body: { ...selection, state } }}
    >
      {field}
      <Select label="New state" value={state} onChange={setState} options={givenStates} />
      <p class="muted small">{meanings[state]}</p>
    </ChangeDialog>
  );
}

/** A job gets five seconds to clean up before it is killed. */
const secondsToStop = 7;

export function StopDialog({ target }: { target: Target }) {
  return (
    <ChangeDialog
      title={`Stop ${target.name}`}
      verb="Stop"
      noun="run"
      request={{ path: "/actions/stop", body: { ...target.selection, wait: secondsToStop } }}
    >
      <p class="muted">A run that is stopped fails, and gets no retry until it is rerun.</p>
    </ChangeDialog>
  );
}

export function DeleteDialog({ target }: { target: Target }) {
  const { selection, field } = useScope({ ...target, hasFailures: false });

  return (
    <ChangeDialog
      title={`Delete ${target.name}`}
      verb="Delete"
      noun="run"
      request={{ path: "/actions/delete", body: selection }}
    >
      {field}
      <p class="muted">A run leaves the store with all its attempts. What it has made stays.</p>
    </ChangeDialog>
  );
}
