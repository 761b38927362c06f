// These dialogs act on jobs, products and whole projects.

import { useState } from "preact/hooks";

import { Choice } from "../components";
import { ChangeDialog } from "./change_dialog";
import { Checkbox, Input, useProject } from "./fields";

interface PauseProps {
  action: "pause" | "resume";
  name: string;
  /** Without these, the dialog asks for a pattern. */
  jobs?: string[];
}

export function PauseDialog({ action, name, jobs }: PauseProps) {
  const [pattern, setPattern] = useState(".");
  const verb = action === "pause" ? "Pause" : "Resume";

  return (
    <ChangeDialog
      title={`${verb} ${name}`}
      verb={verb}
      noun="job"
      request={
        jobs || pattern
          ? { path: `/actions/${action}`, body: jobs ? { jobs } : { pattern } }
          : "Give a pattern."
      }
      startsInField={!jobs}
    >
      {!jobs && (
        <Input
          label="Jobs"
          hint="A regular expression, of which a job's name holds a match. A dot matches every job."
          value={pattern}
          onChange={setPattern}
          autofocus
        />
      )}
      {action === "pause" && (
        <p class="muted">No run of a paused job starts, on any date, until it is resumed.</p>
      )}
    </ChangeDialog>
  );
}

export interface ProvideProps {
  product?: string;
  project?: string | null;
  undo?: boolean;
}

export function ProvideDialog(initial: ProvideProps) {
  const [product, setProduct] = useState(initial.product ?? "");
  const [undo, setUndo] = useState(initial.undo ?? false);
  const { project, field } = useProject(initial.project);

  return (
    <ChangeDialog
      title="Provide an awaited product"
      verb={undo ? "Take back" : "Provide"}
      request={
        product
          ? { path: "/actions/provide", body: { product, project, undo } }
          : "Give the product's name, as its consumers write it."
      }
      startsInField={!initial.product}
    >
      <div class="action-fields">
        <Input label="Product" value={product} onChange={setProduct} autofocus={!initial.product} />
        {field}
      </div>
      <Checkbox value={undo} onChange={setUndo}>
        Take it back, so that its consumers wait again
      </Checkbox>
    </ChangeDialog>
  );
}

const keepings = [
  { id: "days", title: "Keep the last days" },
  { id: "date", title: "Keep from a date" },
] as const;

export function PruneDialog() {
  const [keeping, setKeeping] = useState<"days" | "date">("days");
  const [days, setDays] = useState("90");
  const [date, setDate] = useState("");
  const [logsOnly, setLogsOnly] = useState(false);
  const { project, field } = useProject();

  const kept =
    keeping === "days"
      ? Number(days) >= 1 && { keep_days: Number(days) }
      : date && { before: date };

  return (
    <ChangeDialog
      title="Prune old logs and successes"
      verb="Prune"
      request={
        kept
          ? { path: "/actions/prune", body: { ...kept, project, logs_only: logsOnly } }
          : "Say what to keep."
      }
      startsInField
    >
      <Choice label="What to keep" value={keeping} onChange={setKeeping} options={keepings} />
      <div class="action-fields">
        {keeping === "days" ? (
          <Input label="Days to keep" type="number" value={days} onChange={setDays} autofocus />
        ) : (
          <Input label="First date to keep" type="date" value={date} onChange={setDate} />
        )}
        {field}
      </div>
      <Checkbox value={logsOnly} onChange={setLogsOnly}>
        Remove only logs, and keep every record
      </Checkbox>
    </ChangeDialog>
  );
}

export function TrialAlertDialog() {
  const { project, field } = useProject();

  return (
    <ChangeDialog
      title="Send a trial alert"
      verb="Send"
      request={{ path: "/actions/test-alerts", body: { project } }}
    >
      {field}
      <p class="muted">
        A worker or tick sends it to the real receivers, as it does any alert. The list of alerts
        then says whether it has gone, or why not.
      </p>
    </ChangeDialog>
  );
}
