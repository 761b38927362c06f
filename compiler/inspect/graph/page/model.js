// The graph, and the questions that the page asks of it.

const data = JSON.parse(document.getElementById("data").textContent);
const nodes = data.nodes;

// More than this is slow to lay out, and too much to read.
const MAX_NODES = 150;
const MAX_EDGES = 500;

for (const node of nodes) {
  node.upstream = [];
  node.downstream = [];
}
for (const [from, to] of data.edges) {
  nodes[from].downstream.push(nodes[to]);
  nodes[to].upstream.push(nodes[from]);
}

// In a graph of all dates, each job stands for its runs.
const isRun = (node) => ["run", "action", "job"].includes(node.kind);
const runs = nodes.filter(isRun);
const fitsWhole = nodes.length <= MAX_NODES && data.edges.length <= MAX_EDGES;

// Each node on one side of `start`, with its distance, nearest first.
function distances(start, side) {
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

function select(node) {
  return { node, upstream: distances(node, "upstream"), downstream: distances(node, "downstream") };
}

// The nodes within `reach` steps, as many as fit. The two sides take turns, so that neither
// crowds the other out.
function neighbourhood(selection, reach) {
  const within = (side) => [...side].filter(([, steps]) => steps <= reach).map(([node]) => node);
  const sides = [within(selection.upstream), within(selection.downstream)];
  const turns = Math.max(sides[0].length, sides[1].length);

  const shown = new Set([selection.node]);
  const isShown = (node) => shown.has(node);
  let edgeCount = 0;

  for (let turn = 0; turn < turns && shown.size < MAX_NODES && edgeCount < MAX_EDGES; turn++) {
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
function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) {
    return runs;
  }

  const holdsAll = (text) => words.every((word) => text.includes(word));
  const byLabel = [];
  const byDetail = [];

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
