// Says how some of the nodes are drawn.

import type { Picture, PictureEdge, PictureNode } from "../../../../runtime/drawing/picture";
import { type GraphNode, isRun, type Selection } from "./model";

const styles: Partial<Record<GraphNode["kind"], string>> = {
  action: "strong",
  "other-dates": "dashed",
  missing: "dashed",
};

/** Gives the side of the selection on which all of these lie, if they are not the selection itself. */
function sideOf(selection: Selection | undefined, ...members: GraphNode[]): string {
  const others = members.filter((node) => node !== selection?.node);
  const sides = ["upstream", "downstream"] as const;

  return (
    sides.find(
      (side) => others.length > 0 && others.every((node) => selection?.[side].has(node)),
    ) ?? ""
  );
}

export function pictureOf(shown: Set<GraphNode>, selection: Selection | undefined): Picture {
  const countHidden = (side: GraphNode[]) => side.filter((node) => !shown.has(node)).length;

  const drawNode = (node: GraphNode): PictureNode => ({
    key: node.key,
    label: node.label,
    title: node.label,
    isRound: !isRun(node) && node.kind !== "other-dates",
    classes: `${node.kind} ${styles[node.kind] ?? ""} ${sideOf(selection, node)}`,
    hiddenUpstream: countHidden(node.upstream),
    hiddenDownstream: countHidden(node.downstream),
  });

  const drawEdges = (from: GraphNode): PictureEdge[] =>
    from.downstream
      .filter((to) => shown.has(to))
      .map((to) => ({ from: from.key, to: to.key, classes: sideOf(selection, from, to) }));

  return {
    subject: shown,
    nodes: [...shown].map(drawNode),
    edges: [...shown].flatMap(drawEdges),
    selected: selection?.node.key,
  };
}
