// The graph, and the questions that the page asks of it.

export type Side = "upstream" | "downstream";

export interface GraphNode extends Record<Side, GraphNode[]> {
  kind: "run" | "job" | "action" | "other-dates" | "outside" | "missing" | "product";
  label: string;
  sections: [label: string, values: string[]][];
  /** This is its position among the nodes. */
  key: string;
  /** This is all that a search looks at, once one has. */
  text?: string;
}

/** Each side has its nodes with their distances, nearest first. */
export interface Selection extends Record<Side, Map<GraphNode, number>> {
  node: GraphNode;
}

/** html.cpp writes this. Nodes are named by their positions. */
interface Data {
  title: string;
  noun: "job" | "run";
  focus: number | null;
  nodes: Pick<GraphNode, "kind" | "label" | "sections">[];
  edges: [from: number, to: number][];
}

export const data = JSON.parse(document.getElementById("data")!.textContent) as Data;

export const nodes = data.nodes.map((node, index): GraphNode => ({
  ...node,
  key: String(index),
  upstream: [],
  downstream: [],
}));

// More than this is slow to lay out, and too much to read.
const maxNodes = 150;
const maxEdges = 500;

for (const [from, to] of data.edges) {
  nodes[from]!.downstream.push(nodes[to]!);
  nodes[to]!.upstream.push(nodes[from]!);
}

// In a graph of all dates, each job stands for its runs.
export const isRun = (node: GraphNode) => ["run", "action", "job"].includes(node.kind);
export const runs = nodes.filter(isRun);
export const fitsWhole = nodes.length <= maxNodes && data.edges.length <= maxEdges;

function distances(start: GraphNode, side: Side): Map<GraphNode, number> {
  const found = new Map([[start, 0]]);
  for (const [node, distance] of found) {
    for (const next of node[side]) {
      if (!found.has(next)) {
        found.set(next, distance + 1);
      }
    }
  }

  found.delete(start);
  return found;
}

export function select(node: GraphNode): Selection {
  return { node, upstream: distances(node, "upstream"), downstream: distances(node, "downstream") };
}

// The nodes within `reach` steps, as many as fit. The two sides take turns, so that neither
// crowds the other out.
export function neighbourhood(selection: Selection, reach: number) {
  const within = (side: Side) =>
    [...selection[side]].filter(([, steps]) => steps <= reach).map(([node]) => node);
  const sides = [within("upstream"), within("downstream")] as const;
  const turns = Math.max(sides[0].length, sides[1].length);

  const shown = new Set([selection.node]);
  const isShown = (node: GraphNode) => shown.has(node);
  let edgeCount = 0;

  for (let turn = 0; turn < turns && shown.size < maxNodes && edgeCount < maxEdges; turn++) {
    for (const node of sides.map((side) => side[turn])) {
      if (node && !shown.has(node)) {
        edgeCount += node.upstream.filter(isShown).length + node.downstream.filter(isShown).length;
        shown.add(node);
      }
    }
  }

  return { shown, total: new Set([selection.node, ...sides.flat()]).size };
}

// The nodes that hold every word. Those that hold them in their label come first.
export function search(query: string): GraphNode[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) {
    return runs;
  }

  const holdsAll = (text: string) => words.every((word) => text.includes(word));
  const byLabel: GraphNode[] = [];
  const byDetail: GraphNode[] = [];

  for (const node of nodes) {
    node.text ??= [node.label, ...node.sections.flatMap(([, values]) => values)]
      .join("\n")
      .toLowerCase();

    if (holdsAll(node.label.toLowerCase())) {
      byLabel.push(node);
    } else if (holdsAll(node.text)) {
      byDetail.push(node);
    }
  }
  return byLabel.concat(byDetail);
}
