// A cell counts runs by state, whether they are of one job or of a whole folder.

import type { Schemas } from "../app/api";
import { formatCount, stateWord } from "../components";

export type State = Schemas["State"];
export type Counts = Schemas["GridCell"];

// The most worrying state comes first, as in the grid of `pwc-run status`.
export const statesByWorry: readonly State[] = [
  "failed",
  "timedout",
  "running",
  "waiting",
  "suspended",
  "discarded",
  "succeeded",
  "skipped",
];

const countNames = [...statesByWorry, "late"] as const;

export function addCounts(sum: Counts, counts: Counts, times = 1): void {
  for (const name of countNames) {
    const count = counts[name];
    if (count) {
      sum[name] = (sum[name] ?? 0) + count * times;
    }
  }
}

// With no states to choose from, any will do.
export function statesIn(counts: Counts, wanted: readonly State[] = []): State[] {
  return statesByWorry.filter(
    (state) => counts[state] && (wanted.length === 0 || wanted.includes(state)),
  );
}

export function totalOf(counts: Counts): number {
  return statesByWorry.reduce((total, state) => total + (counts[state] ?? 0), 0);
}

// This gives "failed, late", or "2 failed, 22 succeeded, 1 late".
export function describeCounts(counts: Counts): string {
  const total = totalOf(counts);
  const parts = countNames
    .filter((name) => counts[name])
    .map((name) => {
      const word = stateWord(name);
      return total === 1 ? word : `${formatCount(counts[name] ?? 0)} ${word}`;
    });
  return total === 0 ? "no runs" : parts.join(", ");
}
