import { address, useQuery } from "../app/address";
import type { Schemas } from "../app/api";
import { Button, formatCount, Prose, RunLink } from "../components";

const longerLimits = [25, 200];

interface MoreProps {
  list: { count: number; first: readonly unknown[] };
  /** This view has all of them. */
  all: [title: string, href: string];
}

/** This ends a list that is cut short. */
export function More({ list, all: [title, href] }: MoreProps) {
  const [, setQuery] = useQuery();
  const shown = list.first.length;
  const limit = longerLimits.find((longer) => longer > shown);

  if (shown >= list.count) {
    return null;
  }

  return (
    <div class="attention-more row">
      <span class="muted">
        The first {formatCount(shown)} of {formatCount(list.count)}.
      </span>
      {limit && (
        <Button small onClick={() => setQuery({ limit })}>
          Show more
        </Button>
      )}
      <a href={href}>{title}</a>
    </div>
  );
}

export function inGrid(query: Parameters<typeof address>[1]): MoreProps["all"] {
  return ["See them in the grid", address("/grid", query)];
}

/** A reason about the run of its own row needs no id. */
export function Reason({ reason, of }: { reason: Schemas["AttentionReason"]; of: string }) {
  return (
    <div class="attention-reason">
      {reason.id !== of && (
        <>
          <RunLink id={reason.id} />{" "}
        </>
      )}
      <Prose text={reason.text} />
    </div>
  );
}
