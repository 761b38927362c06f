// These offer the actions that fit a run, a job or a selection.

import type { VNode } from "preact";

import type { Schemas } from "../app/api";
import { useSession } from "../app/session";
import { Button, type IconName, Menu, toast } from "../components";
import { BackfillDialog, type BackfillProps } from "./backfill_dialog";
import { openDialog } from "./open_dialog";
import { PauseDialog, ProvideDialog, type ProvideProps } from "./project_dialogs";
import { PruneDialog, TrialAlertDialog } from "./project_dialogs";
import { DeleteDialog, MarkDialog, RerunDialog, StopDialog, type Target } from "./run_dialogs";

type State = Schemas["State"];

interface Action {
  title: string;
  dialog: VNode;
  icon?: IconName;
  danger?: boolean;
}

interface Common {
  /** This is called once a change has been made. */
  onDone?: () => void;
  /** The buttons are small and few, for a row of a list. */
  compact?: boolean;
}

interface OfferProps extends Common {
  /** The likeliest comes first. Those that are false do not fit. */
  actions: (Action | false)[];
  /** So many have buttons of their own, and the rest are in a menu. */
  buttons?: number;
  /** The first is what the operator has most likely come for. */
  isUrgent?: boolean;
}

const whyOff = "Your role is read-only. Sign in as an operator to change anything.";

function Offer({ actions, buttons = 1, isUrgent, compact, onDone }: OfferProps) {
  const { canOperate, role } = useSession();
  const isReader = role !== undefined && !canOperate;

  const fitting = actions.filter((action) => action !== false);
  const shown = compact ? 1 : buttons;
  const open = ({ dialog }: Action) =>
    canOperate ? openDialog(dialog, onDone) : isReader && toast(whyOff, "bad");

  return (
    <div class="action-buttons row">
      {isReader && !compact && fitting.length > 1 && (
        <span class="muted small">Only operators can change this.</span>
      )}
      {fitting.slice(0, shown).map((action, index) => (
        <Button
          key={index}
          kind={index === 0 && isUrgent && !compact ? "primary" : "plain"}
          icon={action.icon}
          small={compact}
          aria-haspopup="dialog"
          aria-disabled={!canOperate}
          title={isReader ? whyOff : undefined}
          onClick={() => open(action)}
        >
          {action.title}
        </Button>
      ))}
      {fitting.length > shown && !isReader && (
        <Menu
          label="More"
          small={compact}
          items={fitting.slice(shown).map((action) => ({
            title: action.title,
            danger: action.danger,
            onSelect: () => void open(action),
          }))}
        />
      )}
    </div>
  );
}

function actionsOn(target: Target) {
  const rerun = (title: string, options = {}): Action => ({
    title,
    icon: "refresh",
    dialog: <RerunDialog target={target} {...options} />,
  });
  const mark = (title: string, state: Schemas["GivenState"], icon: IconName): Action => ({
    title,
    icon,
    dialog: <MarkDialog target={target} state={state} />,
  });

  const stop: Action = { title: "Stop", icon: "stop", dialog: <StopDialog target={target} /> };
  const remove: Action = {
    title: "Delete",
    danger: true,
    dialog: <DeleteDialog target={target} />,
  };
  return { rerun, mark, stop, remove };
}

function pauseAction(action: "pause" | "resume", name: string, jobs?: string[]): Action {
  const [title, icon] =
    action === "pause" ? (["Pause", "pause"] as const) : (["Resume", "play"] as const);
  return { title, icon, dialog: <PauseDialog action={action} name={name} jobs={jobs} /> };
}

function backfillAction(props: BackfillProps, title = "Backfill"): Action {
  return { title, icon: "calendar", dialog: <BackfillDialog {...props} /> };
}

interface RunProps extends Common {
  run: { id: string; date: string; state: State; retry_at?: string | null; is_workflow?: boolean };
}

export function RunActions({ run, ...common }: RunProps) {
  const { id, date, state } = run;
  const isWorkflow = run.is_workflow ?? /@\d+$/.test(id);
  const { rerun, mark, stop, remove } = actionsOn({
    name: id,
    selection: { ids: [id], dates: date },
    isPlain: !isWorkflow,
  });

  const withDownstream = rerun("Rerun with downstream", { downstream: true });
  const succeed = mark("Mark succeeded", "succeeded", "check");
  const others = [mark("Mark as…", state === "skipped" ? "failed" : "skipped", "skip"), remove];

  const ofFailure = [
    rerun("Rerun"),
    succeed,
    isWorkflow && state === "failed" && rerun("Go on from the failed step", { resume: true }),
    withDownstream,
    ...others,
  ];
  const offers: Record<State, OfferProps["actions"]> = {
    running: [stop],
    waiting: run.retry_at
      ? [rerun("Rerun now"), stop, succeed, ...others]
      : [succeed, mark("Suspend", "suspended", "pause"), ...others],
    failed: ofFailure,
    timedout: ofFailure,
    succeeded: [rerun("Rerun"), withDownstream, ...others],
    suspended: [{ ...rerun("Release"), icon: "play" }, succeed, ...others],
    skipped: [rerun("Rerun"), succeed, ...others],
    discarded: [rerun("Rerun"), succeed, ...others],
  };

  return (
    <Offer actions={offers[state]} buttons={2} isUrgent={offers[state] === ofFailure} {...common} />
  );
}

interface JobProps extends Common {
  job: { name: string; paused: boolean; project?: string | null };
}

export function JobActions({ job: { name, paused }, ...common }: JobProps) {
  const jobs = [name];
  const rerun: Action = {
    title: "Rerun dates",
    icon: "refresh",
    dialog: <RerunDialog target={{ name, selection: { jobs } }} asksDates />,
  };

  const actions = [
    pauseAction(paused ? "resume" : "pause", name, jobs),
    backfillAction({ jobs }),
    rerun,
  ];
  return <Offer actions={actions} buttons={3} isUrgent={paused} {...common} />;
}

interface SelectionProps extends Common {
  selection: Schemas["Selection"];
  /** These decide which buttons fit. Without them, all do. */
  counts?: Partial<Record<State, number>>;
  label?: string;
  onClear?: () => void;
}

export function SelectionActions(props: SelectionProps) {
  const { selection, counts, label = "the selection", onClear, ...common } = props;
  const { jobs, dates, filter, ids } = selection;

  const has = (...states: State[]) =>
    states.some(
      (state) =>
        (!counts || (counts[state] ?? 0) > 0) && (selection.states?.includes(state) ?? true),
    );
  const hasFailures = counts !== undefined && has("failed", "timedout");
  const hasEnded = has("succeeded", "failed", "timedout", "suspended", "skipped", "discarded");
  const hasIdle = hasEnded || has("waiting");

  const { rerun, mark, stop, remove } = actionsOn({ name: label, selection, hasFailures });
  const ofJobs = (action: "pause" | "resume"): Action => {
    const { title, ...others } = pauseAction(action, "jobs", jobs);
    return { title: `${title} jobs`, ...others };
  };

  const actions = [
    hasEnded && rerun("Rerun"),
    has("running") && stop,
    hasIdle && mark("Mark", "succeeded", "check"),
    !ids && backfillAction({ jobs, dates, filter }),
    // A run that waits for a retry can be stopped too.
    !has("running") && has("waiting") && stop,
    !ids && ofJobs("pause"),
    !ids && ofJobs("resume"),
    hasIdle && remove,
  ];

  return (
    <div class="action-bar row" role="group" aria-label="Actions on the selection">
      {props.label && <strong>{props.label}</strong>}
      <Offer actions={actions} buttons={3} isUrgent={hasFailures} {...common} />
      {onClear && (
        <Button kind="quiet" icon="close" aria-label="Clear the selection" onClick={onClear} />
      )}
    </div>
  );
}

export function BackfillButton(props: BackfillProps & Common & { label?: string }) {
  const { label, compact, onDone, ...runs } = props;
  return <Offer actions={[backfillAction(runs, label)]} compact={compact} onDone={onDone} />;
}

export function ProvideButton({ compact, onDone, ...props }: ProvideProps & Common) {
  const title = props.undo ? "Take back" : props.product ? "Provide" : "Provide a product";
  const action: Action = { title, icon: "inbox", dialog: <ProvideDialog {...props} /> };
  return <Offer actions={[action]} compact={compact} onDone={onDone} />;
}

export function PruneButton(common: Common) {
  return (
    <Offer actions={[{ title: "Prune", icon: "trash", dialog: <PruneDialog /> }]} {...common} />
  );
}

export function TrialAlertButton(common: Common) {
  const action: Action = {
    title: "Send a trial alert",
    icon: "bell",
    dialog: <TrialAlertDialog />,
  };
  return <Offer actions={[action]} {...common} />;
}
