import "./timeline.css";

import { BackfillButton } from "../actions";
import { useQuery } from "../app/address";
import type { Schemas } from "../app/api";
import { useClock } from "../app/clock";
import { usePoll } from "../app/poll";
import {
  Button,
  counted,
  DateStepper,
  Empty,
  formatCount,
  Loaded,
  Notice,
  Page,
} from "../components";
import { Section, Time } from "../components";
import type { Span } from "./axis";
import { DeadlineCounts, ForecastNotes } from "./facts";
import { Legend } from "./gantt";
import { LoadChart } from "./load";
import { CriticalPaths } from "./paths";
import { TimelineRuns } from "./runs";

type Timeline = Schemas["Timeline"];

function Totals({ timeline }: { timeline: Timeline }) {
  const { runs, ended, stuck, untimed, finish, now, zone } = timeline;
  const parts = [
    [ended, "ended"],
    [runs - ended - stuck - untimed, "expected to succeed"],
    [untimed, "with no known finish"],
    [stuck, "failed or held up"],
  ] as const;

  const counts = parts
    .filter(([count]) => count > 0)
    .map(([count, words]) => `${formatCount(count)} ${words}`);

  return (
    <p>
      <strong>{counted(runs, "run")}:</strong> {counts.join(", ")}.{" "}
      {finish && (
        <>
          {finish > now ? "The last is expected at " : "The last ended at "}
          <strong>
            <Time value={finish} zone={zone} />
          </strong>
          .
        </>
      )}
    </p>
  );
}

function Day({ timeline, slots }: { timeline: Timeline; slots: number | undefined }) {
  const [query, setQuery] = useQuery();
  const clock = useClock(timeline.zone);
  const { date, basis, load, paths } = timeline;
  const now = Date.parse(timeline.now);

  const [first = NaN, last = NaN] = ["from", "to"].map((name) => Date.parse(query.get(name) ?? ""));
  const period = first < last ? { first, last } : undefined;

  function pick(span: Span) {
    const [from, to] = [span.first, span.last].map((time) => new Date(time).toISOString());
    setQuery({ date, from, to, cursor: null });
  }

  if (timeline.runs === 0) {
    return (
      <Empty title={`${date} has no runs, and none is going to be registered.`} icon="calendar">
        <p>Choose another date, or run this one.</p>
        <BackfillButton dates={date} />
      </Empty>
    );
  }

  return (
    <>
      {basis && slots && (
        <Notice>
          This is what would happen from now on with {counted(slots, "slot")} in all. No worker has
          been changed.{" "}
          <Button small onClick={() => setQuery({ slots: null })}>
            Show the real slots
          </Button>
        </Notice>
      )}
      {basis && !basis.has_history && (
        <Notice tone="warn">
          No job has been timed yet, so nothing is known of when runs will finish.
        </Notice>
      )}

      <Section title="Runs at once" actions={<Legend />}>
        <div class="timeline-totals row">
          <Totals timeline={timeline} />
          <DeadlineCounts counts={timeline.deadlines} />
        </div>
        {load && <LoadChart load={load} now={now} clock={clock} picked={period} onPick={pick} />}
        {basis && <ForecastNotes notes={basis.notes} />}
      </Section>

      {/* The runs of a time that was picked belong right under the chart. */}
      {!period && <CriticalPaths paths={paths} now={now} clock={clock} />}
      <TimelineRuns timeline={timeline} slots={slots} period={period} clock={clock} />
      {period && <CriticalPaths paths={paths} now={now} clock={clock} />}
    </>
  );
}

export function TimelineView() {
  const [query, setQuery] = useQuery();
  const asked = query.get("date") ?? undefined;
  const slots = Number(query.get("slots")) || undefined;

  const poll = usePoll(
    "/timeline",
    { query: { date: asked, slots, run: query.get("run") ?? undefined } },
    { every: 10_000 },
  );
  const date = asked ?? poll.data?.date ?? "";

  function goTo(next: string | null) {
    setQuery({ date: next, run: null, from: null, to: null, cursor: null }, { push: true });
  }

  const controls = (
    <>
      {poll.isLoading && poll.data && <span class="spinner" role="status" aria-label="Loading" />}
      {(poll.data?.basis ?? slots) && (
        <label class="timeline-slots row">
          What if
          <input
            type="number"
            min={1}
            max={100_000}
            aria-label="What if there were so many slots"
            placeholder={slots ? "" : String(poll.data?.basis?.slots || "")}
            defaultValue={slots ?? ""}
            key={slots}
            onChange={(event) => setQuery({ slots: event.currentTarget.value })}
          />
          slots
        </label>
      )}
      <DateStepper label="Date" value={date} days={1} isLatest={!asked} onChange={goTo} />
    </>
  );

  return (
    <Page title="Timeline" actions={controls}>
      <Loaded poll={poll} what="the timeline">
        {(timeline) => <Day timeline={timeline} slots={slots} />}
      </Loaded>
    </Page>
  );
}
