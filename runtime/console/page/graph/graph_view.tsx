import { useMemo } from "preact/hooks";

import { navigate, useQuery } from "../app/address";
import { usePoll } from "../app/poll";
import { useShortcut } from "../app/shortcuts";
import { Choice, Loaded, Notice, Page } from "../components";
import { Canvas } from "./canvas";
import { type Centre, centreAddress, centreOn } from "./centre";
import { CentreChooser } from "./centre_chooser";
import { type Graph, keyOf, pictureOf } from "./graph_picture";
import { NodePanel } from "./node_panel";

const usualDepth = 2;
const depths = [0, 1, 2, 3, 50].map((id) => ({ id, title: id === 50 ? "All" : String(id) }));

function DepthChoice({ name, label }: { name: "up" | "down"; label: string }) {
  const [query, setQuery] = useQuery();

  return (
    <div class="row">
      <span class="graph-side muted small" aria-hidden="true">
        {label}
      </span>
      <Choice
        label={`Steps ${label.toLowerCase()}`}
        value={Number(query.get(name) ?? usualDepth)}
        options={depths}
        onChange={(depth) => setQuery({ [name]: depth === usualDepth ? undefined : depth })}
      />
    </div>
  );
}

/** Leads from the graph of a run to that of its job, or back. */
function OtherGraphLink({ graph }: { graph: Graph }) {
  const { node } = graph.nodes[0]!;
  if (!node.run) {
    return null;
  }

  const { id, job, date } = node.run;
  const other =
    node.kind === "job" ? centreOn({ ...node, kind: "run", name: id }, date) : { job, date };
  return (
    <a class="button" href={centreAddress(other)}>
      {node.kind === "job" ? "Show runs" : "Show jobs"}
    </a>
  );
}

function Toolbar({ date }: { date: string | undefined }) {
  const [query, setQuery] = useQuery();

  return (
    <div class="toolbar">
      <DepthChoice name="up" label="Upstream" />
      <DepthChoice name="down" label="Downstream" />
      {query.has("job") && (
        <label class="row">
          <span class="muted small">Latest runs up to</span>
          <input
            type="date"
            value={query.get("date") ?? date}
            onChange={(event) => setQuery({ date: event.currentTarget.value })}
          />
        </label>
      )}
      <label class="row">
        <input
          type="checkbox"
          checked={query.get("products") !== "false"}
          onChange={(event) => setQuery({ products: event.currentTarget.checked ? null : false })}
        />
        Products
      </label>
    </div>
  );
}

function Explorer({ graph, chosenDate }: { graph: Graph; chosenDate: string | undefined }) {
  const [query, setQuery] = useQuery();
  const showsProducts = query.get("products") !== "false";
  const drawn = useMemo(() => pictureOf(graph, showsProducts), [graph, showsProducts]);

  const centre = keyOf(graph.nodes[0]!.node);
  const selected = drawn.nodes.find(({ key }) => key === query.get("node"))?.key ?? centre;
  const picture = useMemo(
    () => ({ ...drawn, subject: centre, selected }),
    [drawn, centre, selected],
  );

  function recentre(key: string) {
    const node = graph.nodes.find((each) => keyOf(each.node) === key)?.node;
    if (node && node.kind !== "data" && key !== centre) {
      navigate(centreAddress(centreOn(node, chosenDate)));
    }
  }

  useShortcut("c", "Centre the graph on the selected node", () => recentre(selected));

  return (
    <>
      {graph.is_cut_short && (
        <Notice tone="warn">
          A product here is needed by very many runs, so only those of the nearest dates are
          counted.
        </Notice>
      )}
      <div class="graph-explorer">
        <div class="card graph-frame">
          <Canvas
            label="The graph. Arrow keys lead from node to node, and Enter selects one."
            picture={picture}
            onChoose={(key) => setQuery({ node: key === centre ? undefined : key })}
            onOpen={recentre}
          />
          <p class="graph-hint muted small">
            {graph.is_full && <strong>Not all of it fits. </strong>}
            Runs are of {graph.date} unless they say otherwise. Drag to move, and double-click a
            node to centre on it. +3 counts neighbours that are not drawn.
          </p>
        </div>
        <section class="card stack graph-panel" aria-label="The selected node">
          <NodePanel key={selected} graph={graph} selected={selected} chosenDate={chosenDate} />
        </section>
      </div>
    </>
  );
}

function GraphAround({ centre }: { centre: Centre }) {
  const [query] = useQuery();
  const depth = (name: string) => Number(query.get(name) ?? usualDepth);
  const poll = usePoll("/graph", { query: { ...centre, up: depth("up"), down: depth("down") } });

  return (
    <Page
      title={poll.data?.nodes[0]?.node.name ?? centre.run ?? centre.job ?? ""}
      kind={centre.run ? "Graph around the run" : "Graph around the job"}
      actions={poll.data && <OtherGraphLink graph={poll.data} />}
      wide
    >
      <Toolbar date={poll.data?.date} />
      <Loaded poll={poll} what="the graph">
        {(graph) => <Explorer graph={graph} chosenDate={centre.job && centre.date} />}
      </Loaded>
    </Page>
  );
}

export function GraphView() {
  const [query] = useQuery();
  const [run, job, date] = ["run", "job", "date"].map((name) => query.get(name) || undefined);

  return (run ?? job) ? <GraphAround centre={{ run, job, date }} /> : <CentreChooser />;
}
