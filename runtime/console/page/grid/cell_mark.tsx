import { StateIcon } from "../components";
import { statesIn, totalOf, type Counts, type State } from "./counts";

const shortCount = new Intl.NumberFormat("en", { notation: "compact" });

// The mark is the shape of the most worrying state. Of several runs, it also says how many have that
// state, and a bar gives the share of each. States that are not wanted fade.
export function CellMark({ counts, wanted }: { counts: Counts; wanted: readonly State[] }) {
  const states = statesIn(counts);
  const [worstWanted] = statesIn(counts, wanted);
  const state = worstWanted ?? states[0];
  if (!state) {
    return null;
  }

  return (
    <span class={`grid-mark state-${state} ${worstWanted ? "" : "is-faded"}`} aria-hidden="true">
      <StateIcon state={state} decorative />
      {totalOf(counts) > 1 && shortCount.format(counts[state] ?? 0)}
      {counts.late && <span class="grid-late" />}
      {states.length > 1 && (
        <span class="grid-shares">
          {states.map((one) => (
            <span key={one} class={`state-${one}`} style={{ flexGrow: String(counts[one]) }} />
          ))}
        </span>
      )}
    </span>
  );
}
