// Draws a set of nodes, and lets the user move and zoom the drawing.

const canvas = document.getElementById("canvas");
const scene = document.getElementById("scene");
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "12px sans-serif";

const NODE_HEIGHT = 26;
const COLUMN_GAP = 64;
const MAX_LABEL = 56;
const MARGIN = 44;

// Below this scale, labels cannot be read.
const READABLE_SCALE = 0.6;

const view = { x: 0, y: 0, scale: 1 };
let layout = null;

function shape(parent, tag, attributes, text = "") {
  const element = document.createElementNS(canvas.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }

  element.textContent = text;
  return parent.appendChild(element);
}

// The end of a name, which holds its date, is kept.
function shortLabel(node) {
  const characters = [...node.label];
  if (characters.length <= MAX_LABEL) {
    return node.label;
  }
  return characters.slice(0, 20).join("") + "…" + characters.slice(21 - MAX_LABEL).join("");
}

function layOut(shown) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 12, edgesep: 8, ranksep: COLUMN_GAP });

  const keys = new Map([...shown].map((node, index) => [node, `n${index}`]));
  for (const [node, key] of keys) {
    const width = ruler.measureText(shortLabel(node)).width + 20;
    graph.setNode(key, { node, width, height: NODE_HEIGHT });
  }

  for (const [from, key] of keys) {
    for (const to of from.downstream.filter((node) => shown.has(node))) {
      graph.setEdge(key, keys.get(to), { from, to });
    }
  }

  if (shown.size > 0) {
    dagre.layout(graph);
  }
  return {
    shown,
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    boxes: new Map([...keys].map(([node, key]) => [node, graph.node(key)])),
    edges: graph.edges().map((edge) => graph.edge(edge)),
  };
}

// dagre's points lie in turn in a column of nodes and in the gap after it. An edge runs level
// through the columns and bends in the gaps, so it passes behind no node.
function edgePath({ from, to, points }) {
  const [start, end] = [layout.boxes.get(from), layout.boxes.get(to)];
  if (start.x >= end.x) {
    return "M" + points.map(({ x, y }) => `${x} ${y}`).join("L");
  }

  const bend = COLUMN_GAP / 2 - 8;
  let path = `M${start.x + start.width / 2} ${start.y}`;
  let level = start.y;

  for (let gap = 1; gap < points.length - 1; gap += 2) {
    const { x } = points[gap];
    const next = gap + 2 < points.length ? points[gap + 1].y : end.y;
    path += `H${x - bend}C${x} ${level} ${x} ${next} ${x + bend} ${next}`;
    level = next;
  }
  return `${path}H${end.x - end.width / 2}`;
}

// "upstream" or "downstream", if all the nodes lie on that side of the selection or are it.
function sideOf(selection, ...members) {
  const holds = (side) => members.every((n) => n === selection.node || selection[side].has(n));
  return (selection && ["upstream", "downstream"].find(holds)) ?? "";
}

// Says how many neighbours on one side are not drawn.
function drawHiddenCount(group, neighbours, x, anchor) {
  const count = neighbours.filter((node) => !layout.shown.has(node)).length;
  if (count > 0) {
    shape(group, "text", { class: "hidden-count", x, y: -9, "text-anchor": anchor }, `+${count}`);
  }
}

function drawNode({ node, x, y, width, height }, selection, onChoose) {
  const role = node === selection?.node ? "selected" : sideOf(selection, node);
  const group = shape(scene, "g", {
    class: `node ${node.kind} ${role}`,
    transform: `translate(${x} ${y})`,
  });

  const rx = isRun(node) || node.kind === "other-dates" ? 4 : height / 2;
  shape(group, "rect", { x: -width / 2, y: -height / 2, width, height, rx });
  shape(group, "text", { class: "label", "text-anchor": "middle" }, shortLabel(node));
  shape(group, "title", {}, node.label);

  drawHiddenCount(group, node.upstream, -width / 2 - 4, "end");
  drawHiddenCount(group, node.downstream, width / 2 + 4, "start");
  group.addEventListener("click", () => hasDragged || onChoose(node));
}

function draw(shown, selection, onChoose) {
  const isNew = shown !== layout?.shown;
  if (isNew) {
    layout = layOut(shown);
  }

  scene.replaceChildren();
  for (const edge of layout.edges) {
    const side = sideOf(selection, edge.from, edge.to);
    shape(scene, "path", { class: `edge ${side}`, d: edgePath(edge) });
  }
  for (const box of layout.boxes.values()) {
    drawNode(box, selection, onChoose);
  }

  if (isNew) {
    fit();
  }
  if (selection) {
    bringIntoView(layout.boxes.get(selection.node), isNew);
  }
}

function setView(x, y, scale) {
  Object.assign(view, { x, y, scale });
  scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
}

function centreOn(x, y, scale) {
  setView(canvas.clientWidth / 2 - x * scale, canvas.clientHeight / 2 - y * scale, scale);
}

function fit() {
  const across = canvas.clientWidth / (layout.width + 2 * MARGIN);
  const down = canvas.clientHeight / (layout.height + MARGIN);
  centreOn(layout.width / 2, layout.height / 2, Math.min(across, down, 1.2));
}

function bringIntoView({ x, y }, mayZoom) {
  const [left, top] = [view.x + x * view.scale, view.y + y * view.scale];
  const isInView = left > 0 && left < canvas.clientWidth && top > 0 && top < canvas.clientHeight;

  if (mayZoom && view.scale < READABLE_SCALE) {
    // As near to the node as leaves no side of the window empty.
    const half = Math.min(canvas.clientWidth / 2 / READABLE_SCALE - MARGIN, layout.width / 2);
    centreOn(Math.min(Math.max(x, half), layout.width - half), y, READABLE_SCALE);
  } else if (!isInView) {
    centreOn(x, y, view.scale);
  }
}

let dragStart = null;
let hasDragged = false;

canvas.addEventListener("pointerdown", ({ clientX, clientY }) => {
  dragStart = { clientX, clientY, ...view };
  hasDragged = false;
});

window.addEventListener("pointerup", () => (dragStart = null));

window.addEventListener("pointermove", (event) => {
  if (!dragStart) {
    return;
  }

  const [right, down] = [event.clientX - dragStart.clientX, event.clientY - dragStart.clientY];
  hasDragged ||= Math.hypot(right, down) > 4;
  if (hasDragged) {
    setView(dragStart.x + right, dragStart.y + down, view.scale);
  }
});

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();

  const { left, top } = canvas.getBoundingClientRect();
  const [x, y] = [event.clientX - left, event.clientY - top];
  const scale = Math.min(4, Math.max(0.05, view.scale * Math.exp(-event.deltaY / 500)));
  const factor = scale / view.scale;
  setView(x - (x - view.x) * factor, y - (y - view.y) * factor, scale);
}, { passive: false });
