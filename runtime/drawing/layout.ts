// Lays a picture out level, from left to right, or upright, which is that mirrored in its diagonal.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";

import type { Picture, PictureEdge, PictureNode } from "./picture";

export interface Size {
  width: number;
  height: number;
}

/** A box is placed by its middle. */
export interface Box extends Size {
  x: number;
  y: number;
}

export interface Route {
  line: string;
  arrow: string;
  /** This puts the line and the arrow in their place. */
  transform?: string;
  label?: Box;
}

export interface Layout {
  /** Its edges lead down, and not to the right. */
  isUpright: boolean;
  width: number;
  height: number;
  boxes: Map<string, Box>;
  /** These go by `edgeKey`. */
  routes: Map<string, Route>;
}

const fonts = { label: "13px sans-serif", small: "12px sans-serif" };
export const padding = 10;
export const markWidth = 20;

const columnGap = 60;
const rowGap = 40;
const arrowLength = 7;

// A second line mostly names a state. With room for any, a change of state moves nothing.
const leastDetailWidth = 76;

const ruler = document.createElement("canvas").getContext("2d")!;

function widthOf(text: string, font: string): number {
  ruler.font = font;
  return Math.ceil(ruler.measureText(text).width);
}

/** The end of a name, which holds its date, is kept. */
function shorten(text: string, most: number): string {
  const characters = [...text];
  const head = Math.floor(most * 0.36);

  return characters.length <= most
    ? text
    : [...characters.slice(0, head), "…", ...characters.slice(head + 1 - most)].join("");
}

export const nodeLabel = (node: PictureNode) => shorten(node.label, node.detail ? 40 : 56);
export const edgeLabel = (edge: PictureEdge) => shorten(edge.label ?? "", 24);
export const edgeKey = (edge: PictureEdge) => JSON.stringify([edge.from, edge.to]);

function nodeSize(node: PictureNode) {
  const text = Math.max(
    widthOf(nodeLabel(node), fonts.label),
    node.detail ? Math.max(widthOf(node.detail, fonts.small), leastDetailWidth) : 0,
  );
  return { width: text + 2 * padding + (node.mark ? markWidth : 0), height: node.detail ? 42 : 28 };
}

function edgeSize(edge: PictureEdge) {
  return edge.label
    ? { width: widthOf(edgeLabel(edge), fonts.small) + 6, height: 14 }
    : { width: 0, height: 0 };
}

/** Pictures with the same outline can share a layout. */
export function outlineOf(picture: Picture): string {
  const nodes = picture.nodes.map((node) => JSON.stringify([node.key, nodeSize(node)]));
  const edges = picture.edges.map((edge) => edgeKey(edge) + edgeSize(edge).width);
  return [...nodes, ...edges].sort().join();
}

function arrowTo(x: number, y: number, direction: number): string {
  return `M${x} ${y}l${-direction * arrowLength} -3.5v7Z`;
}

function loopAt({ x, y, width, height }: Box): Route {
  const [right, top] = [x + width / 2, y - height / 2];
  return {
    line: `M${right - 16} ${top}c0 -12 34 -12 34 2q0 6 -11 6`,
    arrow: arrowTo(right, top + 8, -1),
  };
}

/**
 * dagre gives an edge a point in each column of nodes or labels that it crosses. The edge runs
 * level through the columns and bends between them, so it passes behind nothing.
 */
function routeOf(start: Box, end: Box, edge: EdgeLabel, columns: Map<number, number>): Route {
  const direction = Math.sign(end.x - start.x);
  const reach = (x: number) => (direction * (columns.get(Math.round(x)) ?? 0)) / 2;
  const stops = (edge.points ?? []).slice(1, -1).filter(({ x }) => reach(x) !== 0);

  // An edge that leads back must not hide one that leads forth.
  const shift = direction < 0 ? 7 : 0;
  const tip = { x: end.x - (direction * end.width) / 2, y: end.y + shift };

  let last = { x: start.x, y: start.y + shift };
  let line = `M${start.x + (direction * start.width) / 2} ${last.y}`;

  for (const stop of [...stops, { x: end.x, y: tip.y }]) {
    const from = last.x + reach(last.x);
    const to = stop.x - reach(stop.x) - (stop.x === end.x ? direction * arrowLength : 0);
    const middle = (from + to) / 2;

    line += `H${from}C${middle} ${last.y} ${middle} ${stop.y} ${to} ${stop.y}`;
    last = stop;
  }

  return {
    line: `${line}H${tip.x - direction * arrowLength}`,
    arrow: arrowTo(tip.x, tip.y, direction),
    label: edge.width ? (edge as Box) : undefined,
  };
}

function layOutLevel(picture: Picture, sizeOf: (size: Size) => Size, gap: number): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: "LR", nodesep: 14, edgesep: 6, ranksep: gap });

  // dagre keeps its nodes in plain objects, and so cannot be given the users' names.
  const names = new Map(picture.nodes.map((node, index) => [node.key, `n${index}`]));
  const nameOf = (key: string) => names.get(key)!;

  // dagre puts what it is given last at the top.
  for (const node of picture.nodes.toReversed()) {
    graph.setNode(nameOf(node.key), { ...sizeOf(nodeSize(node)) });
  }
  for (const edge of picture.edges.filter(({ from, to }) => from !== to).reverse()) {
    graph.setEdge(nameOf(edge.from), nameOf(edge.to), { ...sizeOf(edgeSize(edge)), labelpos: "c" });
  }
  if (picture.nodes.length > 0) {
    layout(graph);
  }

  const boxOf = (key: string) => graph.node(nameOf(key)) as Box;
  const boxes = new Map(picture.nodes.map(({ key }) => [key, boxOf(key)]));
  const labels = graph.edges().map((edge) => graph.edge(edge) as Box);

  const columns = new Map<number, number>();
  for (const { x, width } of [...boxes.values(), ...labels.filter((label) => label.width > 0)]) {
    columns.set(Math.round(x), Math.max(width, columns.get(Math.round(x)) ?? 0));
  }

  const route = ({ from, to }: PictureEdge) =>
    from === to
      ? loopAt(boxOf(from))
      : routeOf(boxOf(from), boxOf(to), graph.edge(nameOf(from), nameOf(to)), columns);

  return {
    isUpright: false,
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    boxes,
    routes: new Map(picture.edges.map((edge) => [edgeKey(edge), route(edge)])),
  };
}

const mirrorSize = ({ width, height }: Size): Size => ({ width: height, height: width });
const mirrorBox = (box: Box): Box => ({ x: box.y, y: box.x, ...mirrorSize(box) });

function mirrorRoute({ label, ...paths }: Route): Route {
  return { ...paths, transform: "matrix(0 1 1 0 0 0)", label: label && mirrorBox(label) };
}

function layOutUpright(picture: Picture): Layout {
  const level = layOutLevel(picture, mirrorSize, rowGap);
  return {
    isUpright: true,
    ...mirrorSize(level),
    boxes: new Map([...level.boxes].map(([key, box]) => [key, mirrorBox(box)])),
    routes: new Map([...level.routes].map(([key, route]) => [key, mirrorRoute(route)])),
  };
}

/** In a narrow place, a chain is better upright, and a crowd of neighbours is better level. */
export function layOut(picture: Picture, isNarrow: boolean): Layout {
  const level = layOutLevel(picture, (size) => size, columnGap);
  const upright = isNarrow ? layOutUpright(picture) : level;

  return upright.width < level.width ? upright : level;
}
