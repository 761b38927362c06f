import { Empty } from "../components";

/** A search reads only so much for one page, so older records may fit all the same. */
export function NoMatch({ next }: { next: string | null }) {
  return next ? (
    <Empty title="Nothing on this page fits." icon="search">
      Go to the next page to search further back.
    </Empty>
  ) : (
    <Empty title="Nothing fits." icon="search">
      Change the filters, or clear them.
    </Empty>
  );
}
