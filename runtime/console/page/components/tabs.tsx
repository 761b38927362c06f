import "./tabs.css";

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

import { moveFocus } from "./arrow_keys";
import { Tag } from "./state";
import { formatCount } from "./words";

interface Props<Id> {
  label: string;
  value: Id;
  tabs: readonly { id: Id; title: string; count?: number }[];
  onChange: (id: Id) => void;
  /** These are the chosen tab's content. */
  children?: ComponentChildren;
}

export function Tabs<Id extends string>({ label, value, tabs, onChange, children }: Props<Id>) {
  const prefix = useId();

  return (
    <div class="stack">
      <div
        class="tabs"
        role="tablist"
        aria-label={label}
        onKeyDown={(event) => moveFocus(event, ["ArrowLeft", "ArrowRight"])?.click()}
      >
        {tabs.map(({ id, title, count }) => (
          <button
            key={id}
            id={`${prefix}-${id}`}
            type="button"
            role="tab"
            aria-selected={id === value}
            tabIndex={id === value ? 0 : -1}
            onClick={() => onChange(id)}
          >
            {title} {count !== undefined && <Tag>{formatCount(count)}</Tag>}
          </button>
        ))}
      </div>
      <div class="stack" role="tabpanel" aria-labelledby={`${prefix}-${value}`}>
        {children}
      </div>
    </div>
  );
}
