// Makes the SVG elements of nodes and edges.

import { type Box, edgeLabel, markWidth, nodeLabel, padding, type Route } from "./layout";
import type { PictureEdge, PictureNode } from "./picture";

type Attributes = Record<string, string | number>;

export function setAttributes(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
}

export function addShape<Tag extends keyof SVGElementTagNameMap>(
  parent: Element,
  tag: Tag,
  attributes: Attributes = {},
  text = "",
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(element, attributes);
  element.textContent = text;
  return parent.appendChild(element);
}

function rectangleAround(x: number, y: number, width: number, height: number): Attributes {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

function addHiddenCount(group: Element, count: number | undefined, x: number, y: number): void {
  if (count) {
    const place = { x, y, "text-anchor": x < 0 ? "end" : "start" };
    addShape(group, "text", { class: "hidden-count", ...place }, `+${count.toLocaleString("en")}`);
  }
}

export function fillNode(group: Element, node: PictureNode, box: Box, isUpright: boolean): void {
  const { width, height } = box;
  const rx = node.isRound ? height / 2 : 5;
  const left = padding - width / 2;
  const x = left + (node.mark ? markWidth : 0);

  group.replaceChildren();
  addShape(group, "title", {}, node.title);
  addShape(group, "rect", {
    class: "ring",
    ...rectangleAround(0, 0, width + 8, height + 8),
    rx: rx + 4,
  });
  addShape(group, "rect", { class: "body", ...rectangleAround(0, 0, width, height), rx });

  if (node.mark) {
    addShape(group, "path", {
      class: "mark",
      d: node.mark,
      transform: `translate(${left - 2} -8)`,
    });
  }
  addShape(group, "text", { class: "label", x, y: node.detail ? -8 : 0 }, nodeLabel(node));
  if (node.detail) {
    addShape(group, "text", { class: "detail", x, y: 9 }, node.detail);
  }

  // The counts stand beside the places where edges come and go.
  if (isUpright) {
    addHiddenCount(group, node.hiddenUpstream, 10, -height / 2 - 10);
    addHiddenCount(group, node.hiddenDownstream, 10, height / 2 + 10);
  } else {
    addHiddenCount(group, node.hiddenUpstream, -width / 2 - 6, -10);
    addHiddenCount(group, node.hiddenDownstream, width / 2 + 6, -10);
  }
}

export function addEdge(parent: Element, edge: PictureEdge, route: Route, classes: string): void {
  const group = addShape(parent, "g", { class: `edge ${classes} ${edge.classes ?? ""}` });
  if (edge.title) {
    addShape(group, "title", {}, edge.title);
  }

  const { line, arrow, transform = "" } = route;
  addShape(group, "path", { class: "line", d: line, transform });
  addShape(group, "path", { class: "arrow", d: arrow, transform });

  if (route.label) {
    const { x, y, width, height } = route.label;
    addShape(group, "rect", rectangleAround(x, y, width, height));
    addShape(group, "text", { x, y }, edgeLabel(edge));
  }
}
