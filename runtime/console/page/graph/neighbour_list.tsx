import { useState } from "preact/hooks";

import { usePoll } from "../app/poll";
import { Loaded, PageButtons, SearchField, StateBadge } from "../components";
import { centreAddress, centreOn } from "./centre";
import { describeProducts, type GraphNode, type Side } from "./graph_picture";
import { describeCount, LookBadge, lookOf, type Standing, totalOf } from "./standings";

const pageSize = 25;

interface Props {
  node: GraphNode;
  side: Side;
  chosenDate: string | undefined;
}

/** Lists all of a node's neighbours on one side, drawn or not. */
export function NeighbourList({ node, side, chosenDate }: Props) {
  const [filter, setFilter] = useState<{ standing?: Standing; search?: string }>({});
  const [cursors, setCursors] = useState<string[]>([]);

  const poll = usePoll(
    "/graph/neighbours",
    {
      query: {
        ...centreOn(node, chosenDate),
        ...filter,
        side,
        limit: pageSize,
        cursor: cursors.at(-1),
      },
    },
    { every: 5000 },
  );

  function narrow(change: typeof filter) {
    setFilter({ ...filter, ...change });
    setCursors([]);
  }

  const isNarrowed = Boolean(filter.standing ?? filter.search);
  const nothing = side === "upstream" ? "It needs nothing." : "Nothing needs what it makes.";

  return (
    <Loaded poll={poll} what="the neighbours">
      {({ standings, neighbours, next }) => (
        <>
          {(totalOf(standings) > 8 || isNarrowed) && (
            <div class="graph-filters">
              <SearchField
                label="Filter by name"
                placeholder="Name"
                value={filter.search ?? ""}
                onChange={(search) => narrow({ search })}
              />
              <select
                aria-label="Filter by state"
                value={filter.standing ?? ""}
                onChange={({ currentTarget: { value } }) =>
                  narrow({ standing: value ? (value as Standing) : undefined })
                }
              >
                <option value="">Any state</option>
                {standings.map((each) => (
                  <option key={each.standing} value={each.standing}>
                    {describeCount(each)}
                  </option>
                ))}
              </select>
            </div>
          )}

          {neighbours.length === 0 && (
            <p class="muted">{isNarrowed ? "None fits. Clear the filters to see all." : nothing}</p>
          )}

          <ul class="graph-neighbours">
            {neighbours.map(({ node: other, products }, index) => (
              <li key={index}>
                {other.kind === "data" ? (
                  <span class="mono">{other.name}</span>
                ) : (
                  <a class="name-link" href={centreAddress(centreOn(other, chosenDate))}>
                    {other.name}
                  </a>
                )}
                <div class="small muted">
                  <LookBadge look={lookOf(other.standing)} />{" "}
                  {other.late && <StateBadge state="late" />} {describeProducts(products)}
                </div>
              </li>
            ))}
          </ul>

          <PageButtons
            cursors={cursors}
            next={next}
            isLoading={poll.isLoading}
            onChange={setCursors}
          />
        </>
      )}
    </Loaded>
  );
}
