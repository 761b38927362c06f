import "./icon.css";
import "./state.css";

import type { ComponentChildren } from "preact";

import { type ShownState, stateShapes } from "./state_shapes";

export type Tone = "plain" | "info" | "good" | "warn" | "bad";

export function stateWord(state: ShownState): string {
  return state === "timedout" ? "timed out" : state;
}

/** Where the state's word stands beside the shape, the shape is `decorative`. */
export function StateIcon({ state, decorative }: { state: ShownState; decorative?: boolean }) {
  return (
    <svg
      class={`icon state-icon state-${state}`}
      viewBox="0 0 16 16"
      role="img"
      aria-hidden={decorative}
    >
      {!decorative && <title>{stateWord(state)}</title>}
      <path d={stateShapes[state]} />
    </svg>
  );
}

export function StateBadge({ state, late }: { state: ShownState; late?: boolean }) {
  const badge = (
    <span class={`tag state-${state}`}>
      <StateIcon state={state} decorative />
      {stateWord(state)}
    </span>
  );

  return late ? (
    <span class="nowrap">
      {badge} <StateBadge state="late" />
    </span>
  ) : (
    badge
  );
}

export function AttemptBadge({ state }: { state: ShownState | "cutoff" }) {
  return state === "cutoff" ? <Tag tone="warn">cut off</Tag> : <StateBadge state={state} />;
}

export function Tag({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`tag tone-${tone}`}>{children}</span>;
}
