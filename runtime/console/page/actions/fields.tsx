import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import type { Schemas } from "../app/api";
import { useClock } from "../app/clock";
import { now } from "../app/now";
import { usePoll } from "../app/poll";
import { Field, stateWord } from "../components";

interface Control<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

export function Checkbox(props: Omit<Control<boolean>, "label"> & { children: ComponentChildren }) {
  return (
    <label class="action-checkbox">
      <input
        type="checkbox"
        checked={props.value}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span>{props.children}</span>
    </label>
  );
}

interface InputProps extends Control<string> {
  type?: "text" | "date" | "number";
  hint?: string;
  placeholder?: string;
  autofocus?: boolean;
}

export function Input({ label, hint, onChange, ...input }: InputProps) {
  return (
    <Field label={label} hint={hint}>
      <input
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => onChange(event.currentTarget.value)}
        {...input}
      />
    </Field>
  );
}

/** The options are pairs of a value and its title. */
export function Select<T extends string>(
  props: Control<T> & { options: readonly (readonly [T, string])[] },
) {
  return (
    <Field label={props.label}>
      <select
        value={props.value}
        onChange={(event) => props.onChange(event.currentTarget.value as T)}
      >
        {props.options.map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
    </Field>
  );
}

export type GivenState = Schemas["GivenState"];

export const givenStates = (
  ["succeeded", "failed", "skipped", "suspended", "discarded", "timedout", "waiting"] as const
).map((state) => [state, stateWord(state)] as const);

/** Gives two fields, and their dates as FROM,TO if they make a range. They begin at yesterday. */
export function useDates(initial: string | undefined) {
  const yesterday = useClock().date(now() - 86_400_000);
  const [first = yesterday, last = first] = initial?.split(",") ?? [];

  const [from, setFrom] = useState(first);
  const [to, setTo] = useState(last);

  // While a year is being typed, the field holds one such as 0002.
  const isRange = from >= "1000" && from <= to;
  return {
    dates: isRange ? [...new Set([from, to])].join(",") : undefined,
    fields: (
      <div class="action-fields">
        <Input label="From" type="date" value={from} onChange={setFrom} autofocus />
        <Input label="To" type="date" value={to} onChange={setTo} />
      </div>
    ),
  };
}

export const askForDates = "Give two dates, of which the first is not the later.";

/** Gives a project's name or number, and a field for it if the store has several. */
export function useProject(initial?: string | null) {
  const [project, setProject] = useState(initial ?? "");
  const projects = usePoll("/projects", {}, { every: false }).data?.projects ?? [];

  const options = projects.map(({ name, number, deployed_from }) =>
    name
      ? ([name, name] as const)
      : ([String(number), `${number}: ${deployed_from ?? "never deployed"}`] as const),
  );
  return {
    project: project || undefined,
    field: projects.length > 1 && (
      <Select
        label="Project"
        value={project}
        onChange={setProject}
        options={[["", "Every project"], ...options]}
      />
    ),
  };
}
