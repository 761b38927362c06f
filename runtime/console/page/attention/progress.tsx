import { address } from "../app/address";
import type { Schemas } from "../app/api";
import { counted, formatCount, Section, StateIcon, stateWord } from "../components";

const statesInOrder = [
  "succeeded",
  "skipped",
  "discarded",
  "failed",
  "timedout",
  "running",
  "suspended",
  "waiting",
] as const;

function DateProgress({ date, states, coming }: Schemas["AttentionDate"]) {
  const present = statesInOrder.filter((state) => states[state] > 0);
  const total = present.reduce((sum, state) => sum + states[state], coming);
  const done = states.succeeded + states.skipped + states.discarded;

  return (
    <div class="attention-date">
      <div class="row">
        <a href={address("/timeline", { date })}>
          <strong>{date}</strong>
        </a>
        <span class="muted">
          {formatCount(done)} of {counted(total, "run")} done
        </span>
        <strong class="attention-percent">{Math.floor((100 * done) / total)}%</strong>
      </div>
      <div class="attention-bar" aria-hidden="true">
        {present.map((state) => (
          <span key={state} class={`state-${state}`} style={{ flexGrow: states[state] }} />
        ))}
        {coming > 0 && <span style={{ flexGrow: coming }} />}
      </div>
      <div class="attention-counts small">
        {present.map((state) => (
          <a key={state} href={address("/grid", { date, state })}>
            <StateIcon state={state} decorative />
            {formatCount(states[state])} {stateWord(state)}
          </a>
        ))}
        {coming > 0 && <span class="muted">{formatCount(coming)} due later today</span>}
      </div>
    </div>
  );
}

export function Progress({ dates }: { dates: Schemas["AttentionDate"][] }) {
  return (
    <Section title="Progress">
      {dates.map((date) => (
        <DateProgress key={date.date} {...date} />
      ))}
      {dates.length === 0 && (
        <p class="muted">No run has been registered. Ticks register each when it falls due.</p>
      )}
    </Section>
  );
}
