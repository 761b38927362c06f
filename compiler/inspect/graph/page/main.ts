// The search, the details of the chosen node, and what ties them to the drawing. Text from the
// sources enters the page through `textContent` alone.

import "./page.css";

import { Drawing } from "../../../../runtime/drawing/drawing";
import { data, fitsWhole, isRun, neighbourhood, nodes, runs, search, select } from "./model";
import type { GraphNode, Selection, Side } from "./model";
import { pictureOf } from "./picture";

const pageSize = 200;

const kinds = {
  run: "A PBC job",
  job: "A job, on all of its dates",
  action: "A coordinator action",
  "other-dates": "Runs on dates outside this graph",
  outside: "Comes from outside the project",
  missing: "Nothing produces this",
  product: "A product with many producers and consumers",
};

const byId = (id: string) => document.getElementById(id)!;
const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const searchField = byId("search") as HTMLInputElement;
const reachField = byId("reach") as HTMLSelectElement;
const drawing = new Drawing(byId("canvas"), {
  label: "The graph",
  onChoose: (key) => choose(nodes[Number(key)]!),
});

const wholeGraph = new Set(nodes);
const linked = new WeakMap<Element, GraphNode>();
let selection: Selection | undefined;

function append(parent: Element, tag: string, text = "", className = ""): HTMLElement {
  const element = document.createElement(tag);
  element.textContent = text;
  element.className = className;
  return parent.appendChild(element);
}

function appendLinks(parent: Element, members: GraphNode[], first = 0): void {
  for (const node of members.slice(first, first + pageSize)) {
    const link = append(parent, "button", node.label, node === selection?.node ? "selected" : "");
    linked.set(link, node);
    link.addEventListener("click", () => choose(node));
  }

  const left = members.length - first - pageSize;
  if (left > 0) {
    const more = append(parent, "button", `and ${left.toLocaleString("en")} more`, "more");
    more.addEventListener("click", () => {
      more.remove();
      appendLinks(parent, members, first + pageSize);
    });
  }
}

function showMatches(): void {
  const query = searchField.value;
  const matches = search(query);

  byId("match-count").textContent = counted(matches.length, query.trim() ? "result" : data.noun);
  byId("matches").replaceChildren();
  appendLinks(byId("matches"), matches);
}

function appendSide(panel: Element, chosen: Selection, side: Side): void {
  const direct = chosen.node[side];
  const runCount = [...chosen[side].keys()].filter(isRun).length;

  append(panel, "h3", `${side}: ${counted(runCount, data.noun)} in all`);
  appendLinks(append(panel, "div", "", `links ${side}`), direct);
}

function showDetails(): void {
  const panel = byId("details");
  panel.replaceChildren();

  if (!selection) {
    const hint = "Choose a job to see its commands, its source line, and what lies around it.";
    const none = data.noun === "job" ? "There are no jobs." : "There are no runs on these dates.";
    append(panel, "p", runs.length > 0 ? hint : none, "quiet");
    return;
  }

  append(panel, "h2", selection.node.label);
  append(panel, "p", kinds[selection.node.kind], "quiet");

  for (const [label, values] of selection.node.sections) {
    append(panel, "h3", label);
    for (const text of label === "command" ? values : [values.join("\n")]) {
      append(panel, "pre", text);
    }
  }

  appendSide(panel, selection, "upstream");
  appendSide(panel, selection, "downstream");
}

function showGraph(): void {
  const reach = reachField.value;
  const { shown, total } =
    reach === "whole" || !selection
      ? { shown: wholeGraph, total: nodes.length }
      : neighbourhood(selection, Number(reach));

  byId("shown").textContent =
    shown.size < total
      ? `the nearest ${shown.size} of ${counted(total, "node")}`
      : counted(total, "node");
  drawing.draw(pictureOf(shown, selection));
}

function show(node: GraphNode | undefined): void {
  selection = node && select(node);

  for (const link of byId("matches").children) {
    link.classList.toggle("selected", Boolean(node) && linked.get(link) === node);
  }
  showDetails();
  showGraph();
}

// The address names the chosen node, so that it can be sent to someone, and Back works.
const addressOf = (node: GraphNode) => "#" + encodeURIComponent(node.label);

function choose(node: GraphNode): void {
  if (location.hash !== addressOf(node)) {
    history.pushState(null, "", addressOf(node));
  }
  show(node);
}

// A large graph opens at a job that has something to show on both sides.
function firstNode(): GraphNode | undefined {
  if (data.focus !== null) {
    return nodes[data.focus];
  }
  if (fitsWhole) {
    return undefined;
  }

  const weight = (node: GraphNode) => Math.min(node.upstream.length, node.downstream.length);
  return runs.reduce((best, node) => (weight(node) > weight(best) ? node : best));
}

function showAddress(): void {
  const hash = location.hash;
  show((hash && nodes.find((node) => addressOf(node) === hash)) || firstNode());
}

document.title = byId("title").textContent = data.title;

if (!fitsWhole) {
  reachField.options[0]?.remove();
  reachField.value = "2";
}

reachField.addEventListener("change", showGraph);
searchField.addEventListener("input", showMatches);
window.addEventListener("popstate", showAddress);

window.addEventListener("keydown", (event) => {
  const isSearching = event.target === searchField;

  if (isSearching && event.key === "Enter" && !event.isComposing) {
    byId("matches").querySelector("button")?.click();
  } else if (!isSearching && event.key === "/") {
    event.preventDefault();
    searchField.select();
  }
});

showMatches();
showAddress();
