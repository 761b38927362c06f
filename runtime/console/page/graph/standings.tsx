import type { Schemas } from "../app/api";
import { formatCount, type ShownState, stateShapes, stateWord } from "../components";

export type Standing = Schemas["GraphStanding"];

export interface Look {
  word: string;
  /** This is the path of its shape. */
  mark: string;
  /** This class gives its colours. */
  colour: string;
}

const dottedRing =
  "M8 3v.01M11.5 4.5v.01M13 8v.01M11.5 11.5v.01M8 13v.01M4.5 11.5v.01M3 8v.01M4.5 4.5v.01";
const inward = "M2.5 8H10M7 5l3 3-3 3M13.5 3.5v9";

const looks: Record<Exclude<Standing, Schemas["State"] | "paused">, Look> = {
  missing: { word: "missing", mark: stateShapes.missing, colour: "tone-warn" },
  unregistered: { word: "not registered", mark: stateShapes.missing, colour: "tone-warn" },
  outside: { word: "from outside", mark: inward, colour: "tone-plain" },
  provided: { word: "provided", mark: stateShapes.succeeded, colour: "tone-good" },
  assumed: { word: "counts as met", mark: stateShapes.succeeded, colour: "tone-plain" },
  planned: { word: "planned", mark: dottedRing, colour: "tone-plain" },
};

export function lookOf(standing: Standing): Look {
  if (standing in looks) {
    return looks[standing as keyof typeof looks];
  }

  const state = standing as ShownState;
  return { word: stateWord(state), mark: stateShapes[state], colour: `state-${state}` };
}

export function describeCount({ standing, count }: Schemas["GraphStandings"][number]): string {
  return `${formatCount(count)} ${lookOf(standing).word}`;
}

export function totalOf(standings: Schemas["GraphStandings"]): number {
  return standings.reduce((sum, { count }) => sum + count, 0);
}

export function LookBadge({ look }: { look: Look }) {
  return (
    <span class={`tag ${look.colour}`}>
      <svg class="icon state-icon" viewBox="0 0 16 16" aria-hidden="true">
        <path d={look.mark} />
      </svg>
      {look.word}
    </span>
  );
}
