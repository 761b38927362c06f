import type { Schemas } from "../app/api";
import { AttemptBadge, Button, Duration, Prose, Section, Table, Time } from "../components";
import { showLog } from "./log_section";

/** Attempts, and between them what operators did. The latest comes first. */
export function History({ details }: { details: Schemas["RunDetails"] }) {
  const { attempts, actions, zone } = details;

  // Times are to the second, and an attempt in the same second as a rerun is most likely its result.
  const events = [...actions, ...attempts]
    .sort((a, b) => (a.started ?? "").localeCompare(b.started ?? ""))
    .reverse();

  if (events.length === 0) {
    return null;
  }

  return (
    <Section title="Attempts and changes" flush>
      <Table
        label="Attempts and changes"
        rows={events}
        rowKey={(event, index) => event.attempt ?? `change ${index}`}
        columns={[
          {
            title: "What",
            nowrap: true,
            cell: (event) => (event.attempt ? `Attempt ${event.attempt}` : event.event),
          },
          {
            title: "Outcome",
            nowrap: true,
            cell: ({ state, user }) => (state ? <AttemptBadge state={state} /> : `by ${user}`),
          },
          {
            title: "When",
            nowrap: true,
            cell: (event) => <Time value={event.started} zone={zone} seconds />,
          },
          {
            title: "Took",
            numeric: true,
            cell: (event) =>
              event.state === "running" ? (
                <Duration from={event.started} />
              ) : (
                event.duration !== null && <Duration seconds={event.duration} />
              ),
          },
          { title: "Host", nowrap: true, cell: (event) => event.host },
          {
            title: "Note",
            grow: true,
            cell: ({ note }) => note && <Prose text={note} zone={zone} />,
          },
          {
            title: "Log",
            hideTitle: true,
            numeric: true,
            cell: ({ attempt }) =>
              attempt && (
                <Button
                  small
                  aria-label={`Log of attempt ${attempt}`}
                  onClick={() => showLog({ attempt })}
                >
                  Log
                </Button>
              ),
          },
        ]}
      />
    </Section>
  );
}
