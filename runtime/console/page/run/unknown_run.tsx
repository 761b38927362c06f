import { address, runAddress } from "../app/address";
import type { ApiError, Schemas } from "../app/api";
import { Empty, RunLink } from "../components";

export function UnknownRun({ id, date, error }: { id: string; date?: string; error: ApiError }) {
  const { similar = [] } = (error.body as Schemas["Error"]).error;

  return (
    <Empty
      title={`No run${date ? ` of ${date}` : ""} in the store or its plans has this id.`}
      icon="search"
    >
      {similar.length > 0 && (
        <div>
          <p>Did you mean:</p>
          <ul class="run-list">
            {similar.map((other) => (
              <li key={other}>
                <RunLink id={other} />
              </li>
            ))}
          </ul>
        </div>
      )}
      {date && <a href={runAddress(id)}>Look for it on any date</a>}
      <p>
        Press <kbd>/</kbd> to search, or look in <a href={address("/grid", { date })}>the grid</a>.
      </p>
    </Empty>
  );
}
