import "./workers.css";

import type { ComponentChildren } from "preact";

import type { Schemas } from "../app/api";
import { usePoll } from "../app/poll";
import {
  type Column,
  Command,
  counted,
  Duration,
  Empty,
  formatCount,
  Icon,
  Loaded,
} from "../components";
import { Page, RunLink, Section, Table, Tag, Time } from "../components";

type Runs = Schemas["WorkerRuns"];

interface FoldedProps<Item> {
  list: { count: number; first: readonly Item[] };
  children: (item: Item) => ComponentChildren;
}

/** Shows the first few of a list, and the others on demand. */
function Folded<Item>({ list: { count, first }, children }: FoldedProps<Item>) {
  const shown = 4;
  const lines = first.map((item, index) => (
    <div key={index} class="workers-line">
      {children(item)}
    </div>
  ));

  if (count === 0) {
    return <span class="muted">None</span>;
  }

  return (
    <>
      {lines.slice(0, shown)}
      {count > shown && (
        <details>
          <summary class="muted">{formatCount(count - shown)} more</summary>
          {lines.slice(shown)}
          {count > first.length && (
            <div class="muted">and {formatCount(count - first.length)} others</div>
          )}
        </details>
      )}
    </>
  );
}

function Running({ runs, showsHost }: { runs: Runs; showsHost?: boolean }) {
  return (
    <Folded list={runs}>
      {({ id, host, started }) => (
        <>
          <RunLink id={id} />{" "}
          <span class="muted small">
            for&nbsp;
            <Duration from={started} />
            {showsHost && host && ` on ${host}`}
          </span>
        </>
      )}
    </Folded>
  );
}

function Usage({ taken, size }: { taken: number; size: number }) {
  return (
    <span class="workers-usage">
      <span class="workers-meter" aria-hidden="true">
        <span style={{ width: `${Math.min((100 * taken) / size, 100)}%` }} />
      </span>
      {formatCount(taken)} of {formatCount(size)}
    </span>
  );
}

const conditions = {
  alive: { words: "alive", tone: "good", icon: "check" },
  dead: { words: "dead", tone: "bad", icon: "close" },
  ticked: { words: "ticking", tone: "good", icon: "check" },
  "ticks-stopped": { words: "stopped", tone: "bad", icon: "close" },
  workers: { words: "workers only", tone: "plain", icon: "info" },
  "by-hand": { words: "run by hand", tone: "plain", icon: "user" },
  unserved: { words: "not served", tone: "warn", icon: "alert" },
} as const;

function Condition({ of }: { of: keyof typeof conditions }) {
  const { words, tone, icon } = conditions[of];

  return (
    <Tag tone={tone}>
      <Icon name={icon} />
      {words}
    </Tag>
  );
}

function WorkerName({ host, name, nodes }: Schemas["Worker"]) {
  const isPlain = nodes.length === 1 && nodes[0]?.name === "default";
  const described = nodes.map(
    (node) => `${node.name} × ${node.slots}${node.takes_any ? "" : " (its own runs only)"}`,
  );

  return (
    <>
      <strong>{host}</strong> #{name}
      {!isPlain && <div class="muted small">{described.join(", ")}</div>}
    </>
  );
}

const leaseColumn: Column<Schemas["Worker"]> = {
  title: "Lease age",
  numeric: true,
  cell: (worker) => <Duration seconds={worker.lease_age_seconds} />,
};

function WorkerState({ alive, seen }: Schemas["Worker"]) {
  return (
    <>
      <Condition of={alive ? "alive" : "dead"} />
      {!alive && (
        <div class="muted small">
          seen <Time value={seen} show="ago" />
        </div>
      )}
    </>
  );
}

function WorkerList({ workers }: Pick<Schemas["Workers"], "workers">) {
  const living = workers.filter(({ alive }) => alive);
  const slots = living.reduce((sum, worker) => sum + worker.slots, 0);
  const taken = living.reduce((sum, worker) => sum + worker.running.count, 0);

  return (
    <Section
      title="Workers"
      count={workers.length}
      tone={living.length < workers.length ? "bad" : undefined}
      hint={slots > 0 && `${formatCount(taken)} of ${counted(slots, "slot")} in use`}
      flush
    >
      {workers.length === 0 ? (
        <Empty title="No worker is at work on this store.">
          <p>Ticks run jobs without one. To start one, run this on the console's store:</p>
          <Command text="pwc-run worker --follow PLAN" />
        </Empty>
      ) : (
        <Table
          label="Workers"
          rows={[...workers.filter(({ alive }) => !alive), ...living]}
          rowKey={({ host, name }) => `${host} ${name}`}
          columns={[
            { title: "Worker", cell: (worker) => <WorkerName {...worker} /> },
            {
              title: "State",
              nowrap: true,
              cell: (worker) => <WorkerState {...worker} />,
            },
            {
              title: "Slots",
              nowrap: true,
              cell: (worker) => <Usage taken={worker.running.count} size={worker.slots} />,
            },
            ...(workers.some((worker) => worker.lease_age_seconds !== null) ? [leaseColumn] : []),
            { title: "Running", grow: true, cell: ({ running }) => <Running runs={running} /> },
          ]}
        />
      )}
    </Section>
  );
}

function TickHosts({ ticks, service }: Schemas["WorkerProject"]) {
  if (ticks.length === 0) {
    return (
      <span class="muted">{service === "ticked" ? "A worker that follows the plan" : "–"}</span>
    );
  }

  return (
    <>
      {ticks.map(({ host, only, slots, seen }) => (
        <div key={`${host} ${only}`}>
          {host}, {counted(slots, "slot")}
          <span class="muted small">
            {only && ` for ${only}`} · seen <Time value={seen} show="ago" />
          </span>
        </div>
      ))}
    </>
  );
}

function TickList({ projects }: Pick<Schemas["Workers"], "projects">) {
  return (
    <Section title="Ticks" hint="They register each project's runs as those fall due" flush>
      <Table
        label="Ticks"
        rows={projects}
        rowKey={({ project }) => project}
        columns={[
          { title: "Project", cell: ({ project }) => <strong>{project}</strong> },
          { title: "State", nowrap: true, cell: ({ service }) => <Condition of={service} /> },
          {
            title: "Last tick",
            nowrap: true,
            cell: ({ last_tick }) => (last_tick ? <Time value={last_tick} show="ago" /> : "never"),
          },
          { title: "From", cell: (project) => <TickHosts {...project} /> },
          { title: "Running", cell: ({ running }) => <Running runs={running} showsHost /> },
        ]}
      />
    </Section>
  );
}

function OtherRuns({ title, hint, runs }: { title: string; hint: string; runs: Runs }) {
  if (runs.count === 0) {
    return null;
  }

  return (
    <Section title={title} hint={hint} count={runs.count}>
      <div>
        <Running runs={runs} showsHost />
      </div>
    </Section>
  );
}

function Queue({ queue, reserved_for }: Schemas["Pool"]) {
  return (
    <Folded list={queue}>
      {(id) => (
        <>
          <RunLink id={id} /> {reserved_for.first.includes(id) && <Tag>place kept</Tag>}
        </>
      )}
    </Folded>
  );
}

function PoolList({ pools }: { pools: Schemas["Pool"][] }) {
  const hasProjects = new Set(pools.map(({ project }) => project)).size > 1;

  if (pools.length === 0) {
    return (
      <Empty title="No project has a pool.">
        To limit how many of some jobs run at once, add <code>[pools.NAME]</code> to pwc.toml.
      </Empty>
    );
  }

  return (
    <Table
      label="Pools"
      rows={pools}
      rowKey={({ project, name }) => `${project} ${name}`}
      columns={[
        {
          title: "Pool",
          cell: ({ name, project }) => (
            <>
              <strong>{name}</strong>
              {hasProjects && <div class="muted small">{project}</div>}
            </>
          ),
        },
        {
          title: "Places",
          nowrap: true,
          cell: ({ holders, size }) => <Usage taken={holders.count} size={size} />,
        },
        {
          title: "Held by",
          cell: ({ holders }) => <Folded list={holders}>{(id) => <RunLink id={id} />}</Folded>,
        },
        { title: "Queued", numeric: true, cell: ({ queue }) => formatCount(queue.count) },
        { title: "Next in line", cell: (pool) => <Queue {...pool} /> },
      ]}
    />
  );
}

export function WorkersView() {
  const runtimes = usePoll("/workers", {});
  const pools = usePoll("/pools", {}, { every: 5000 });

  return (
    <Page title="Workers and pools">
      <Loaded poll={runtimes} what="the workers">
        {({ workers, projects, by_hand, abandoned }) => (
          <>
            <OtherRuns
              title="Abandoned"
              hint="Their runtime has died. The next tick or worker repeats them."
              runs={abandoned}
            />
            <WorkerList workers={workers} />
            {projects.length > 0 && <TickList projects={projects} />}
            <OtherRuns title="Run by hand" hint="With pwc-run run" runs={by_hand} />
            <Section title="Pools" count={pools.data?.pools.length} flush>
              <Loaded poll={pools} what="the pools">
                {(data) => <PoolList pools={data.pools} />}
              </Loaded>
            </Section>
          </>
        )}
      </Loaded>
    </Page>
  );
}
