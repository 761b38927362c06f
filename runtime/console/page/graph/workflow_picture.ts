// Says how a workflow is drawn.

import type { Picture, PictureEdge, PictureNode } from "../../../drawing/picture";
import type { Schemas } from "../app/api";
import { type Look, lookOf } from "./standings";

export type Workflow = Schemas["Workflow"];
export type WorkflowNode = Workflow["nodes"][number];
export type Transition = Workflow["edges"][number];

/** With more than these, the error edges would hide the way that the run is meant to take. */
const mostErrorEdges = 6;

/** More than this is slow to lay out. */
export const mostNodes = 300;

export function lookOfStep(node: WorkflowNode): Look {
  if (node.state) {
    const isPassed = node.kind !== "action" && node.state !== "waiting" && !node.step;
    return { ...lookOf(node.state), ...(isPassed && !node.obstacle && { word: "reached" }) };
  }
  return node.is_bypassed
    ? { word: "not taken", mark: "M4 8h8", colour: "tone-plain" }
    : { ...lookOf("planned"), word: "not begun" };
}

export function nameOfTransition(workflow: Workflow, edge: Transition): string {
  if (edge.kind === "case") {
    const cases = workflow.edges.filter(({ from }) => from === edge.from);
    return `case ${cases.indexOf(edge) + 1}`;
  }

  const isOk = edge.kind === "next" && workflow.nodes[edge.from]!.kind === "action";
  return isOk ? "ok" : edge.kind;
}

function drawNode(node: WorkflowNode): PictureNode {
  const { word, mark, colour } = lookOfStep(node);
  const detail = `${node.type ?? node.kind} · ${word}`;

  return {
    key: node.name,
    label: node.name,
    detail,
    title: `${node.name}, ${detail}`,
    mark,
    isRound: node.kind !== "action",
    classes: `${colour} ${node.is_bypassed ? "dashed" : ""} ${node.calls_workflow ? "strong" : ""}`,
  };
}

/** Of many error edges, those that were taken are drawn, and the last to each node. */
function edgesToDraw({ edges }: Workflow): Transition[] {
  const errors = edges.filter(({ kind }) => kind === "error");
  const lastTo = new Map(errors.map((edge) => [edge.to, edge]));

  return errors.length <= mostErrorEdges
    ? edges
    : edges.filter(
        (edge) => edge.kind !== "error" || edge.is_taken || lastTo.get(edge.to) === edge,
      );
}

/** Transitions between the same two nodes are one edge. */
function drawEdge(workflow: Workflow, parallel: Transition[]): PictureEdge {
  const { from, to, kind } = parallel[0]!;
  const taken = parallel.find((edge) => edge.is_taken);
  const isPlain = parallel.length === 1 && kind === "next";

  return {
    from: workflow.nodes[from]!.name,
    to: workflow.nodes[to]!.name,
    label: isPlain
      ? undefined
      : parallel.map((edge) => nameOfTransition(workflow, edge)).join(", "),
    title: parallel.flatMap((edge) => edge.condition ?? []).join("\n"),
    classes: taken ? (taken.kind === "error" ? "tone-bad" : "tone-good") : "dashed",
  };
}

/** A workflow that is too large is drawn from a little before the node at `start`. */
export function pictureOf(workflow: Workflow, start: number): Omit<Picture, "subject"> {
  const first = Math.max(0, Math.min(start - mostNodes / 2, workflow.nodes.length - mostNodes));
  const isShown = (index: number) => index >= first && index < first + mostNodes;

  const parallels = new Map<string, Transition[]>();
  for (const edge of edgesToDraw(workflow).filter(({ from, to }) => isShown(from) && isShown(to))) {
    const key = `${edge.from} ${edge.to}`;
    parallels.set(key, [...(parallels.get(key) ?? []), edge]);
  }

  return {
    nodes: workflow.nodes.slice(first, first + mostNodes).map(drawNode),
    edges: [...parallels.values()].map((parallel) => drawEdge(workflow, parallel)),
  };
}
