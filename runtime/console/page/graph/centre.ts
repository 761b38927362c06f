import { address } from "../app/address";
import type { GraphNode } from "./graph_picture";

/** These parameters name the centre, both in the view's address and to the API. */
export interface Centre {
  run?: string;
  job?: string;
  date?: string;
}

/** A job's graph keeps the date that the user has chosen, if any. */
export function centreOn(node: GraphNode, chosenDate: string | undefined): Centre {
  if (node.kind === "job") {
    return { job: node.name, date: chosenDate };
  }

  const date = node.run?.date;
  return { run: node.name, date: node.run?.state && node.name.includes(date!) ? undefined : date };
}

/** The depths and the like stay as they are. */
export function centreAddress({ run, job, date }: Centre): string {
  return address("/graph", { run, job, date, node: undefined }, location.search);
}
