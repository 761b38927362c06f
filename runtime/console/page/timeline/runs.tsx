import { useQuery } from "../app/address";
import type { Schemas } from "../app/api";
import type { Clock } from "../app/clock";
import { usePoll } from "../app/poll";
import { Button, Choice, Empty, Loaded, Pager, SearchField, Section } from "../components";
import type { Span } from "./axis";
import { Gantt } from "./gantt";
import { describePeriod } from "./load";

const orders = [
  { id: "start", title: "By start" },
  { id: "duration", title: "Longest" },
  { id: "deadline", title: "Tightest" },
] as const;

interface Props {
  timeline: Schemas["Timeline"];
  slots: number | undefined;
  period: Span | undefined;
  clock: Clock;
}

/** The list needs no poll of its own, since it follows the timeline's snapshot. */
export function TimelineRuns({ timeline: { date, snapshot }, slots, period, clock }: Props) {
  const [query, setQuery] = useQuery();
  const text = (name: string) => query.get(name) ?? undefined;
  const order = orders.find(({ id }) => id === text("order"))?.id ?? "start";

  const search = { order, filter: text("filter"), from: text("from"), to: text("to") };
  const poll = usePoll(
    "/timeline/runs",
    { query: { date, slots, snapshot, cursor: text("cursor"), ...search } },
    { every: false },
  );

  function showPath(run: string) {
    setQuery({ date, run }, { push: true });
    document.getElementById("paths")?.scrollIntoView();
  }

  const pathButton = ({ id }: Schemas["TimelineRun"]) => (
    <button
      type="button"
      class="timeline-path-button small"
      aria-label={`Show the critical path to ${id}`}
      onClick={() => showPath(id)}
    >
      path
    </button>
  );

  return (
    <Section
      title="Runs"
      count={poll.data?.count}
      flush
      actions={
        <>
          {period && (
            <Button
              small
              icon="close"
              title="List the runs of the whole day"
              onClick={() => setQuery({ from: null, to: null, cursor: null })}
            >
              {describePeriod(period, clock)}
            </Button>
          )}
          <SearchField
            label="Filter the runs"
            placeholder="Part of an id, or a pattern"
            value={search.filter ?? ""}
            onChange={(filter) => setQuery({ filter, cursor: null })}
          />
          <Choice
            label="Order"
            value={order}
            options={orders}
            onChange={(id) => setQuery({ order: id === "start" ? null : id, cursor: null })}
          />
        </>
      }
    >
      <Loaded poll={poll} what="the runs">
        {({ runs, now, next }) => (
          <>
            {runs.length === 0 ? (
              <Empty title="No run fits." icon="search">
                Change the filter or the time. Only runs with a deadline are among the tightest.
              </Empty>
            ) : (
              <Gantt
                label="Runs"
                rows={runs.map((run) => ({ run }))}
                now={Date.parse(now)}
                clock={clock}
                extra={pathButton}
              />
            )}
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
