// Says how the graph around a run or job is drawn.

import type { Picture, PictureEdge, PictureNode } from "../../../drawing/picture";
import type { Schemas } from "../app/api";
import { formatCount, stateShapes } from "../components";
import { describeCount, lookOf, totalOf } from "./standings";

export type Graph = Schemas["Graph"];
export type GraphNode = Schemas["GraphNode"];
export type Side = Schemas["GraphSide"];

type Rest = Graph["rests"][number];
type Edge = Graph["edges"][number];

/** An edge for each pair of so many producers and consumers could not be followed by eye. */
const leastEdgesForHub = 6;

export function keyOf(node: GraphNode): string {
  const date =
    node.kind === "run" && node.run && !node.name.includes(node.run.date) && node.run.date;
  return date ? `run ${date}:${node.name}` : `${node.kind}:${node.name}`;
}

export function restKey(graph: Graph, rest: Rest): string {
  const owners = rest.owners.map((owner) => keyOf(graph.nodes[owner]!.node));
  return `${rest.side}:${owners.sort()[0]}`;
}

/** A date that is not the graph's own is on the node's second line, so no name needs one. */
function withoutDate(name: string, node: GraphNode): string {
  const suffix = `_${node.kind === "job" ? "{date}" : node.run?.date}`;
  return name.endsWith(suffix) && name !== suffix ? name.slice(0, -suffix.length) : name;
}

export function describeProducts({ count, first }: Schemas["GraphProducts"]): string {
  const more = count > first.length ? ` and ${formatCount(count - first.length)} more` : "";
  return first.join(", ") + more;
}

function productLabel(graph: Graph, { from, products }: Edge): string {
  const name = withoutDate(products.first[0] ?? "", graph.nodes[from]!.node);
  const path = name.replace(/^\w+:\/\/[^/]*(?=\/)/, "");
  return products.count > 1 ? `${path} +${products.count - 1}` : path;
}

function drawNode(graph: Graph, index: number): PictureNode {
  const { node, upstream, downstream } = graph.nodes[index]!;
  const { word, mark, colour } = lookOf(node.standing);
  const state = node.late ? `${word}, late` : word;
  const looksLate = node.late && (node.standing === "waiting" || node.standing === "running");

  const countHidden = (side: Side, all: number, end: "from" | "to") =>
    graph.rests.some((rest) => rest.side === side && rest.owners.includes(index))
      ? 0
      : all - graph.edges.filter((edge) => edge[end] === index).length;

  return {
    key: keyOf(node),
    label: withoutDate(node.name, node),
    detail: node.run && node.run.date !== graph.date ? `${state} · ${node.run.date}` : state,
    title: `${node.name}, ${state}`,
    mark: looksLate ? stateShapes.late : mark,
    isRound: node.kind === "data",
    classes: [
      looksLate ? "state-late" : colour,
      index === 0 ? "strong" : "",
      node.kind !== "data" && !node.run?.state ? "dashed" : "",
    ].join(" "),
    hiddenUpstream: countHidden("upstream", upstream, "to"),
    hiddenDownstream: countHidden("downstream", downstream, "from"),
  };
}

function drawRest(graph: Graph, rest: Rest): PictureNode {
  const label = `${formatCount(totalOf(rest.standings))} more`;
  const counts = rest.standings.map(describeCount);

  return {
    key: restKey(graph, rest),
    label,
    detail: counts.slice(0, 2).join(", ") + (counts.length > 2 ? ", …" : ""),
    title: `${label} ${rest.side}: ${counts.join(", ")}`,
    classes: `dashed ${lookOf(rest.standings[0]!.standing).colour}`,
  };
}

/** The edges come in bundles that carry the same products. */
function bundlesOf(graph: Graph): Edge[][] {
  const bundles = new Map<unknown, Edge[]>();
  for (const edge of graph.edges) {
    const key = edge.products.count > 0 ? JSON.stringify(edge.products) : edge;
    bundles.set(key, [...(bundles.get(key) ?? []), edge]);
  }
  return [...bundles.values()];
}

export function pictureOf(graph: Graph, showsProducts: boolean): Omit<Picture, "subject"> {
  const keys = graph.nodes.map(({ node }) => keyOf(node));
  const nodes = graph.nodes.map((_, index) => drawNode(graph, index));
  const edges: PictureEdge[] = [];

  for (const bundle of bundlesOf(graph)) {
    const title = describeProducts(bundle[0]!.products);
    const producers = [...new Set(bundle.map((edge) => keys[edge.from]!))];
    const consumers = [...new Set(bundle.map((edge) => keys[edge.to]!))];

    const isManyToMany = producers.length > 1 && consumers.length > 1;
    const isWhole = bundle.length === producers.length * consumers.length;

    if (isManyToMany && isWhole && bundle.length >= leastEdgesForHub) {
      const hub = `product:${title}`;
      nodes.push({ key: hub, label: productLabel(graph, bundle[0]!), title, isRound: true });
      edges.push(...producers.map((from) => ({ from, to: hub })));
      edges.push(...consumers.map((to) => ({ from: hub, to })));
      continue;
    }

    for (const edge of bundle) {
      const label = showsProducts ? productLabel(graph, edge) : undefined;
      edges.push({ from: keys[edge.from]!, to: keys[edge.to]!, label, title });
    }
  }

  for (const rest of graph.rests) {
    const node = drawRest(graph, rest);
    nodes.push(node);

    for (const owner of rest.owners.map((index) => keys[index]!)) {
      const [from, to] = rest.side === "upstream" ? [node.key, owner] : [owner, node.key];
      edges.push({ from, to, classes: "dashed" });
    }
  }

  return { nodes, edges, start: keys[0] };
}
