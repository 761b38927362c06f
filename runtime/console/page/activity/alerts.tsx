import { useQuery } from "../app/address";
import type { Schemas } from "../app/api";
import { usePoll } from "../app/poll";
import { counted, Empty, Icon, Loaded, LogExcerpt, Pager, Prose, RunLink } from "../components";
import { SearchField, StateBadge, Table, Tag, Time } from "../components";
import { NoMatch } from "./no_match";

type Alert = Schemas["Alert"];

function EventTag({ event }: Alert) {
  if (event === "test") {
    return <Tag>test</Tag>;
  }
  return event === "will-be-late" ? (
    <Tag tone="warn">
      <Icon name="clock" />
      will be late
    </Tag>
  ) : (
    <StateBadge state={event} />
  );
}

function Message({ event, id, summary, text, for_contacts }: Alert) {
  return (
    <details class="activity-message">
      <summary>
        <Prose text={summary} /> {for_contacts && <Tag>for its SLA's contacts</Tag>}
      </summary>
      <LogExcerpt lines={[text.trimEnd()]} />
      {event !== "test" && <RunLink id={id} />}
    </details>
  );
}

function Delivery({ channel, delivered, next_try, failures, problem }: Schemas["Delivery"]) {
  if (delivered) {
    return (
      <div class="nowrap">
        <Tag tone="good">
          <Icon name="check" />
          sent by {channel}
        </Tag>{" "}
        <span class="muted small">
          <Time value={delivered} show="time" />
        </span>
      </div>
    );
  }

  return (
    <div>
      <Tag tone={failures > 0 ? "bad" : "plain"}>
        <Icon name={failures > 0 ? "close" : "clock"} />
        not yet sent by {channel}
      </Tag>
      {failures > 0 && (
        <div class="small">
          <Prose text={problem} />{" "}
          <span class="muted">
            ({counted(failures, "failed attempt")}; the next is due at{" "}
            <Time value={next_try} show="time" seconds />)
          </span>
        </div>
      )}
    </div>
  );
}

function AlertTable({ alerts }: { alerts: Alert[] }) {
  return (
    <Table
      label="Alerts"
      rows={alerts}
      rowKey={({ alert }) => alert}
      columns={[
        { title: "When", nowrap: true, cell: ({ time }) => <Time value={time} /> },
        { title: "Event", nowrap: true, cell: (alert) => <EventTag {...alert} /> },
        { title: "Message", grow: true, cell: (alert) => <Message {...alert} /> },
        {
          title: "Delivery",
          grow: true,
          cell: ({ deliveries }) =>
            deliveries.map((delivery) => <Delivery key={delivery.channel} {...delivery} />),
        },
      ]}
    />
  );
}

export function Alerts() {
  const [query, setQuery] = useQuery();
  const [filter, cursor] = ["filter", "cursor"].map((name) => query.get(name) ?? undefined);
  const undelivered = query.get("undelivered") === "true" || undefined;

  const poll = usePoll("/alerts", { query: { filter, cursor, undelivered } });
  const isWhole = !filter && !cursor && !undelivered;

  return (
    <>
      <div class="toolbar">
        <SearchField
          label="Filter by text"
          value={filter ?? ""}
          onChange={(text) => setQuery({ filter: text, cursor: null })}
        />
        <label class="row">
          <input
            type="checkbox"
            checked={!!undelivered}
            onChange={() => setQuery({ undelivered: undelivered ? null : true, cursor: null })}
          />
          Only undelivered
        </label>
      </div>

      <div class="card">
        <Loaded poll={poll} what="the alerts">
          {({ alerts, next }) => (
            <>
              {alerts.length > 0 && <AlertTable alerts={alerts} />}
              {alerts.length === 0 && !isWhole && <NoMatch next={next} />}
              {alerts.length === 0 && isWhole && (
                <Empty title="No alert has been raised." icon="bell">
                  Ticks and workers raise them for projects that have <code>[alerts]</code> in
                  pwc.toml. Send a trial alert to try the channels.
                </Empty>
              )}
              <Pager next={next} />
            </>
          )}
        </Loaded>
      </div>
    </>
  );
}
