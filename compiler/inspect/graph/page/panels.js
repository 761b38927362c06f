// The search, the details of the chosen node, and what ties them to the drawing. Text from the
// sources enters the page through `textContent` alone.

const PAGE_SIZE = 200;

const KINDS = {
  run: "A PBC job",
  job: "A job, on all of its dates",
  action: "A coordinator action",
  "other-dates": "Runs on dates outside this graph",
  outside: "Comes from outside the project",
  missing: "Nothing produces this",
  product: "A product with many producers and consumers",
};

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const wholeGraph = new Set(nodes);
const linked = new WeakMap();
let selection = null;

function append(parent, tag, text = "", className = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  element.className = className;
  return parent.appendChild(element);
}

function appendLinks(parent, members, first = 0) {
  for (const node of members.slice(first, first + PAGE_SIZE)) {
    const link = append(parent, "button", node.label, node === selection?.node ? "selected" : "");
    linked.set(link, node);
    link.addEventListener("click", () => choose(node));
  }

  const left = members.length - first - PAGE_SIZE;
  if (left > 0) {
    const more = append(parent, "button", `and ${left.toLocaleString("en")} more`, "more");
    more.addEventListener("click", () => {
      more.remove();
      appendLinks(parent, members, first + PAGE_SIZE);
    });
  }
}

function showMatches() {
  const query = byId("search").value;
  const matches = search(query);

  byId("match-count").textContent = counted(matches.length, query.trim() ? "result" : data.noun);
  byId("matches").replaceChildren();
  appendLinks(byId("matches"), matches);
}

function appendSide(panel, side) {
  const direct = selection.node[side];
  const runCount = [...selection[side].keys()].filter(isRun).length;

  append(panel, "h3", `${side}: ${counted(runCount, data.noun)} in all`);
  appendLinks(append(panel, "div", "", `links ${side}`), direct);
}

function showDetails() {
  const panel = byId("details");
  panel.replaceChildren();

  if (!selection) {
    const hint = "Choose a job to see its commands, its source line, and what lies around it.";
    const none = data.noun === "job" ? "There are no jobs." : "There are no runs on these dates.";
    append(panel, "p", runs.length > 0 ? hint : none, "quiet");
    return;
  }

  append(panel, "h2", selection.node.label);
  append(panel, "p", KINDS[selection.node.kind], "quiet");

  for (const [label, values] of selection.node.sections) {
    append(panel, "h3", label);
    for (const text of label === "command" ? values : [values.join("\n")]) {
      append(panel, "pre", text);
    }
  }

  appendSide(panel, "upstream");
  appendSide(panel, "downstream");
}

function showGraph() {
  const reach = byId("reach").value;
  const { shown, total } = reach === "whole" || !selection
    ? { shown: wholeGraph, total: nodes.length }
    : neighbourhood(selection, Number(reach));

  byId("shown").textContent = shown.size < total
    ? `the nearest ${shown.size} of ${counted(total, "node")}`
    : counted(total, "node");
  draw(shown, selection, choose);
}

function show(node) {
  selection = node ? select(node) : null;

  for (const link of byId("matches").children) {
    link.classList.toggle("selected", Boolean(node) && linked.get(link) === node);
  }
  showDetails();
  showGraph();
}

// The address names the chosen node, so that it can be sent to someone, and Back works.
const addressOf = (node) => "#" + encodeURIComponent(node.label);

function choose(node) {
  if (location.hash !== addressOf(node)) {
    history.pushState(null, "", addressOf(node));
  }
  show(node);
}

// A large graph opens at a job that has something to show on both sides.
function firstNode() {
  if (data.focus !== null) {
    return nodes[data.focus];
  }
  if (fitsWhole) {
    return null;
  }

  const weight = (node) => Math.min(node.upstream.length, node.downstream.length);
  return runs.reduce((best, node) => (weight(node) > weight(best) ? node : best));
}

function showAddress() {
  const hash = location.hash;
  show((hash && nodes.find((node) => addressOf(node) === hash)) || firstNode());
}

document.title = byId("title").textContent = data.title;

if (!fitsWhole) {
  byId("reach").options[0].remove();
  byId("reach").value = "2";
}

byId("reach").addEventListener("change", showGraph);
byId("fit").addEventListener("click", fit);
byId("search").addEventListener("input", showMatches);
window.addEventListener("resize", fit);
window.addEventListener("popstate", showAddress);

window.addEventListener("keydown", (event) => {
  const isSearching = event.target === byId("search");

  if (isSearching && event.key === "Enter" && !event.isComposing) {
    byId("matches").firstChild?.click();
  } else if (!isSearching && event.key === "/") {
    event.preventDefault();
    byId("search").select();
  }
});

showMatches();
showAddress();
