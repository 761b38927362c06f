import "./fields.css";

import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";

import { Icon } from "./icon";

interface FieldProps {
  label: string;
  hint?: ComponentChildren;
  children: ComponentChildren;
}

export function Field({ label, hint, children }: FieldProps) {
  return (
    <div class="field">
      <label>
        <span class="field-label">{label}</span>
        {children}
      </label>
      {hint && <p class="muted small">{hint}</p>}
    </div>
  );
}

interface ChoiceProps<Id> {
  label: string;
  value: Id;
  options: readonly { id: Id; title: ComponentChildren }[];
  onChange: (id: Id) => void;
}

/** These are radio buttons that look like one bar. */
export function Choice<Id extends string | number>(props: ChoiceProps<Id>) {
  const name = useId();

  return (
    <div class="choice" role="radiogroup" aria-label={props.label}>
      {props.options.map(({ id, title }) => (
        <label key={id}>
          <input
            type="radio"
            name={name}
            checked={id === props.value}
            onChange={() => props.onChange(id)}
          />
          {title}
        </label>
      ))}
    </div>
  );
}

interface SearchFieldProps {
  label: string;
  value: string;
  placeholder?: string;
  id?: string;
  /** This is called once the typing pauses, or on Enter. */
  onChange: (value: string) => void;
  onKeyDown?: (event: KeyboardEvent) => void;
}

const typingPause = 200;

export function SearchField(props: SearchFieldProps) {
  const [draft, setDraft] = useState<string>();
  const onChange = useRef(props.onChange);
  onChange.current = props.onChange;

  function commit(text: string) {
    onChange.current(text);
    setDraft(undefined);
  }

  useEffect(() => {
    const timer = draft === undefined ? undefined : setTimeout(() => commit(draft), typingPause);
    return () => clearTimeout(timer);
  }, [draft]);

  return (
    <div class="search-field">
      <Icon name="search" />
      <input
        type="search"
        id={props.id}
        aria-label={props.label}
        placeholder={props.placeholder ?? props.label}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={draft ?? props.value}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" && draft !== undefined) {
            commit(draft);
          }
          props.onKeyDown?.(event);
        }}
      />
    </div>
  );
}
