import { useState } from "preact/hooks";

import { useQuery } from "../app/address";
import type { Schemas } from "../app/api";
import { usePoll } from "../app/poll";
import { Button, counted, Dialog, Empty, JobLink, Loaded, NameList, Pager } from "../components";
import { describeDates, PageButtons, RunLink, SearchField, Table, Time } from "../components";
import { NoMatch } from "./no_match";

type Change = Schemas["AuditRecord"];

/** The other actions name products or projects, which have no view. */
function Name({ name, action }: { name: string; action: string }) {
  return action === "pause" || action === "resume" ? <JobLink name={name} /> : <bdi>{name}</bdi>;
}

interface SubjectsProps {
  change: Change;
  filter: string | undefined;
  dates: string | undefined;
  onClose: () => void;
}

function SubjectsDialog({ change, dates, onClose, ...props }: SubjectsProps) {
  const [filter, setFilter] = useState(props.filter);
  const [cursors, setCursors] = useState<string[]>([]);
  const { number, action } = change;

  const poll = usePoll(
    "/audit/{number}/subjects",
    { path: { number }, query: { filter, dates, cursor: cursors.at(-1), limit: 100 } },
    { every: false },
  );
  const next = poll.data?.next;

  const footer = (
    <>
      <span class="muted">{poll.data && `${counted(poll.data.count, "name")} in all`}</span>
      <PageButtons cursors={cursors} next={next} isLoading={poll.isLoading} onChange={setCursors} />
    </>
  );

  return (
    <Dialog title={`${action} by ${change.user}`} onClose={onClose} footer={footer}>
      <SearchField
        label="Filter this list"
        value={filter ?? ""}
        onChange={(text) => {
          setFilter(text);
          setCursors([]);
        }}
      />
      <Loaded poll={poll} what="the list">
        {({ runs, names, count }) => (
          <div class="activity-subjects">
            {runs.map(({ id, date }) => (
              <div key={`${date} ${id}`}>
                <RunLink id={id} date={date} />
              </div>
            ))}
            {names.map((name) => (
              <div key={name}>
                <Name name={name} action={action} />
              </div>
            ))}
            {count === 0 && <NoMatch next={null} />}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

function Subjects({ change, onOpen }: { change: Change; onOpen: () => void }) {
  const maxNamed = 3;
  const { ids, names, run_count, name_count, action, dates } = change;
  const count = run_count + name_count;

  return (
    <>
      {run_count > maxNamed && (
        <div>
          <strong>{counted(run_count, "run")}</strong> of {dates && describeDates(dates)}
        </div>
      )}
      <NameList names={(run_count > 0 ? ids : names).slice(0, maxNamed)} count={count}>
        {(name) => (run_count > 0 ? <RunLink id={name} /> : <Name name={name} action={action} />)}
      </NameList>{" "}
      {count > maxNamed && (
        <Button small aria-haspopup="dialog" onClick={onOpen}>
          List all
        </Button>
      )}
    </>
  );
}

/** A click narrows the list down to the records with this value. */
function Facet({ name, value }: { name: "user" | "action"; value: string }) {
  const [, setQuery] = useQuery();

  return (
    <button
      type="button"
      class="activity-facet"
      title={`Show only this ${name}`}
      onClick={() => setQuery({ [name]: value, cursor: null }, { push: true })}
    >
      {value}
    </button>
  );
}

function ChangeTable({ changes, onOpen }: { changes: Change[]; onOpen: (change: Change) => void }) {
  return (
    <Table
      label="Changes by hand"
      rows={changes}
      rowKey={({ number }) => number}
      columns={[
        { title: "When", nowrap: true, cell: ({ time }) => <Time value={time} seconds /> },
        {
          title: "Who",
          cell: ({ user, account, host }) => (
            <>
              <Facet name="user" value={user} />{" "}
              <span class="muted small">
                {account && `as ${account} `}
                {host && `on ${host}`}
              </span>
            </>
          ),
        },
        {
          title: "What",
          cell: ({ action, request }) => (
            <>
              <Facet name="action" value={action} />
              <div class="activity-request muted small" title={request ?? undefined}>
                {request}
              </div>
            </>
          ),
        },
        {
          title: "To",
          grow: true,
          cell: (change) => <Subjects change={change} onOpen={() => onOpen(change)} />,
        },
      ]}
    />
  );
}

export function Changes() {
  const [query, setQuery] = useQuery();
  const [opened, setOpened] = useState<Change>();

  const [filter, dates, user, action, cursor] = ["filter", "dates", "user", "action", "cursor"].map(
    (name) => query.get(name) ?? undefined,
  );
  const poll = usePoll("/audit", { query: { filter, dates, user, action, cursor } });
  const isWhole = [filter, dates, user, action, cursor].every((value) => !value);

  return (
    <>
      <div class="toolbar">
        <SearchField
          label="Filter by run, job or product"
          value={filter ?? ""}
          onChange={(text) => setQuery({ filter: text, cursor: null })}
        />
        <label class="row">
          Runs of
          <input
            type="date"
            value={dates ?? ""}
            onChange={(event) => setQuery({ dates: event.currentTarget.value, cursor: null })}
          />
        </label>
        {Object.entries({ user, action }).map(
          ([name, value]) =>
            value && (
              <Button
                key={name}
                icon="close"
                title="Clear this filter"
                onClick={() => setQuery({ [name]: null, cursor: null })}
              >
                {name}: {value}
              </Button>
            ),
        )}
      </div>

      <div class="card">
        <Loaded poll={poll} what="the changes">
          {({ records, next }) => (
            <>
              {records.length > 0 && <ChangeTable changes={records} onOpen={setOpened} />}
              {records.length === 0 && !isWhole && <NoMatch next={next} />}
              {records.length === 0 && isWhole && (
                <Empty title="Nothing has been changed by hand.">
                  Each rerun, mark, stop and pause will be here, be it from this page or a terminal.
                </Empty>
              )}
              <Pager next={next} />
            </>
          )}
        </Loaded>
      </div>

      {opened && (
        <SubjectsDialog
          change={opened}
          filter={filter}
          dates={dates}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  );
}
