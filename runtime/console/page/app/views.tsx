import type { ComponentChildren } from "preact";

import { ActivityView } from "../activity/view";
import { AttentionView } from "../attention/view";
import { Empty, Page } from "../components";
import { GraphView } from "../graph/graph_view";
import { GridView } from "../grid/grid_view";
import { JobView } from "../job/job_view";
import { RunView } from "../run/run_view";
import { TimelineView } from "../timeline/view";
import { WorkersView } from "../workers/view";

/** These are in the header, and `g` with the letter leads to each. */
export const destinations = [
  { path: "/", title: "Attention", letter: "a" },
  { path: "/grid", title: "Grid", letter: "g" },
  { path: "/graph", title: "Graph", letter: "d" },
  { path: "/timeline", title: "Timeline", letter: "t" },
  { path: "/workers", title: "Workers", letter: "w" },
  { path: "/activity", title: "Activity", letter: "l" },
];

/** A path that ends in a slash is followed by a name. */
const views: Record<string, (name: string) => ComponentChildren> = {
  "/": () => <AttentionView />,
  "/activity": () => <ActivityView />,
  "/graph": () => <GraphView />,
  "/grid": () => <GridView />,
  "/jobs/": (name) => <JobView name={name} />,
  "/runs/": (id) => <RunView id={id} />,
  "/timeline": () => <TimelineView />,
  "/workers": () => <WorkersView />,
};

function NotFound() {
  return (
    <Page title="Not found">
      <Empty title="The console has no view at this address." icon="search">
        Press <kbd>/</kbd> to search for a job or a run, or see <a href="/">what needs attention</a>
        .
      </Empty>
    </Page>
  );
}

/** A name that was typed by hand may have a `%` that stands for itself. */
function decode(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

export function viewAt(path: string): ComponentChildren {
  const [, start = path, name = ""] = /^(\/\w+\/)(.+)$/.exec(path) ?? [];
  const view = views[name ? start : path.replace(/(?<=.)\/$/, "")];

  return view ? view(decode(name)) : <NotFound />;
}
