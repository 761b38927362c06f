import { useState } from "preact/hooks";

import { ProvideButton, RunActions } from "../actions";
import { jobAddress, runAddress } from "../app/address";
import {
  Duration,
  Facts,
  JobLink,
  Prose,
  RunLink,
  sentence,
  StateBadge,
  Tabs,
  Time,
} from "../components";
import { centreAddress, centreOn } from "./centre";
import { type Graph, type GraphNode, keyOf, restKey, type Side } from "./graph_picture";
import { NeighbourList } from "./neighbour_list";
import { LookBadge, lookOf } from "./standings";

function NodeFacts({ node }: { node: GraphNode }) {
  const { run } = node;
  const hasTimes = run?.started && run.state !== "waiting";

  return (
    <>
      <div class="row">
        <LookBadge look={lookOf(node.standing)} />
        {node.late && <StateBadge state="late" />}
      </div>
      {node.note && (
        <p class="graph-note">
          <Prose text={sentence(node.note)} />
        </p>
      )}
      {node.standing === "planned" && (
        <p class="muted">
          {node.kind === "job"
            ? "None of its recent runs is registered."
            : "It is in the plan. A tick or a backfill will register it."}
        </p>
      )}
      {run && (
        <Facts
          items={[
            node.kind === "job"
              ? ["Run", <RunLink id={run.id} date={run.date} />]
              : ["Job", <JobLink name={run.job} />],
            ["Date", run.date],
            ["Late", node.late && <Prose text={sentence(node.late)} />],
            ["Started", hasTimes && <Time value={run.started} />],
            [
              run.finished ? "Took" : "So far",
              hasTimes && <Duration from={run.started} to={run.finished} />,
            ],
          ]}
        />
      )}
    </>
  );
}

interface NodeProps {
  entry: Graph["nodes"][number];
  isCentre: boolean;
  chosenDate: string | undefined;
}

function NodeDetails({ entry, isCentre, chosenDate }: NodeProps) {
  const { node, upstream, downstream } = entry;
  const { run } = node;
  const [side, setSide] = useState<Side>(upstream > 0 ? "upstream" : "downstream");

  if (node.kind === "data") {
    return (
      <>
        <h2>{node.name}</h2>
        <NodeFacts node={node} />
        {node.source === "awaited" && node.standing !== "outside" && (
          <div class="row">
            <ProvideButton product={node.name} undo={node.standing === "provided"} />
          </div>
        )}
      </>
    );
  }

  return (
    <>
      <h2>{node.name}</h2>
      <NodeFacts node={node} />
      <div class="row">
        <a
          class="button button-small"
          href={node.kind === "job" ? jobAddress(node.name) : runAddress(node.name, run?.date)}
        >
          Open the {node.kind}
        </a>
        {!isCentre && (
          <a class="button button-small" href={centreAddress(centreOn(node, chosenDate))}>
            Centre on it
          </a>
        )}
        {node.kind === "run" && run?.state && (
          <RunActions run={{ ...run, state: run.state }} compact />
        )}
      </div>
      <Tabs
        label="Neighbours"
        value={side}
        onChange={setSide}
        tabs={[
          { id: "upstream", title: "Needs", count: upstream },
          { id: "downstream", title: "Needed by", count: downstream },
        ]}
      >
        <NeighbourList key={side} node={node} side={side} chosenDate={chosenDate} />
      </Tabs>
    </>
  );
}

interface Props {
  graph: Graph;
  selected: string;
  chosenDate: string | undefined;
}

/** Tells of the selected node, which may be a rest, or a product that many make and need. */
export function NodePanel({ graph, selected, chosenDate }: Props) {
  const entry = graph.nodes.find(({ node }) => keyOf(node) === selected);
  const rest = graph.rests.find((each) => restKey(graph, each) === selected);

  if (entry) {
    return (
      <NodeDetails entry={entry} isCentre={entry === graph.nodes[0]} chosenDate={chosenDate} />
    );
  }

  if (rest) {
    const owner = graph.nodes[rest.owners[0]!]!.node;
    return (
      <>
        <h2>
          {rest.side === "upstream"
            ? `All that ${owner.name} needs`
            : `All that needs ${owner.name}`}
        </h2>
        <NeighbourList node={owner} side={rest.side} chosenDate={chosenDate} />
      </>
    );
  }

  return (
    <>
      <h2>{selected.replace(/^product:/, "")}</h2>
      <p class="muted">
        The arrows come from all that make this product, and go to all that need it. Choose one of
        them to list any that are not drawn.
      </p>
    </>
  );
}
