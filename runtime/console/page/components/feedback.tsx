import "./feedback.css";

import type { ComponentChildren } from "preact";

import type { ApiError } from "../app/api";
import type { Poll } from "../app/poll";
import { Button } from "./button";
import { Icon, type IconName } from "./icon";
import { Prose } from "./prose";
import type { Tone } from "./state";
import { sentence } from "./words";

const toneIcons = {
  plain: "info",
  info: "info",
  good: "check",
  warn: "alert",
  bad: "alert",
} as const;

export function Notice({ tone = "info", children }: { tone?: Tone; children: ComponentChildren }) {
  return (
    <div class={`notice tone-${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon name={toneIcons[tone]} />
      <div>{children}</div>
    </div>
  );
}

interface EmptyProps {
  title: ComponentChildren;
  icon?: IconName;
  tone?: Tone;
  /** These say what to do next. */
  children?: ComponentChildren;
}

export function Empty({ title, icon = "inbox", tone = "plain", children }: EmptyProps) {
  return (
    <div class="empty">
      <span class={`empty-icon tone-${tone}`}>
        <Icon name={icon} />
      </span>
      <p class="empty-title">{title}</p>
      {children && <div class="empty-advice">{children}</div>}
    </div>
  );
}

export function Loading({ what }: { what: string }) {
  return (
    <div class="loading" role="status">
      <span class="spinner" /> Loading {what}…
    </div>
  );
}

function adviceFor(error: ApiError): string {
  if (error.code === "no_store") {
    return "Start a worker or a tick on it, or give pwc-console another --store.";
  }
  if (error.status === 0) {
    return "Check that pwc-console is running. Jobs go on without it, and this page keeps trying.";
  }
  if (error.isPassing) {
    return "This page keeps trying.";
  }

  const advice: Record<number, string> = {
    302: "Reload the page.",
    400: "Change the filters, or take them out of the address.",
    403: "Ask whoever runs the console for access.",
    404: "It may have been pruned or renamed. Press / to search for it.",
  };
  return advice[error.status] ?? "If it happens again, look at what pwc-console has printed.";
}

export function ErrorState({ error, retry }: { error: ApiError; retry?: () => void }) {
  return (
    <div role="alert">
      <Empty title={<Prose text={sentence(error.message)} />} icon="alert" tone="bad">
        <p>{adviceFor(error)}</p>
        {retry && (
          <Button icon="refresh" onClick={retry}>
            Try again
          </Button>
        )}
      </Empty>
    </div>
  );
}

interface LoadedProps<T> {
  poll: Poll<T>;
  what: string;
  children: (data: T) => ComponentChildren;
}

/** Shows a poll's data, or why there is none. */
export function Loaded<T>({ poll, what, children }: LoadedProps<T>) {
  if (poll.data !== undefined) {
    return <>{children(poll.data)}</>;
  }
  return poll.error ? (
    <ErrorState error={poll.error} retry={poll.refresh} />
  ) : (
    <Loading what={what} />
  );
}
