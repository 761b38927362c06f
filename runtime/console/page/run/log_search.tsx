import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { type ApiError, asApiError, get, type Schemas } from "../app/api";
import { Button, counted, sentence } from "../components";
import type { LogName } from "./log_window";
import { MarkedText } from "./marked_text";
import { formatBytes } from "./text";

export type Match = Schemas["LogMatch"];

interface Found {
  matches: Match[];
  isSearching: boolean;
  bytesLeft?: number;
  next?: string | null;
  error?: ApiError;
}

const maxMatches = 200;

/** Searches all of an attempt's logs on the server, until it has a list's worth of lines. */
export function useLogSearch({ id, date, attempt }: LogName, text: string) {
  const [found, setFound] = useState<Found>({ matches: [], isSearching: false });
  const [chosen, setChosen] = useState<Match>();

  // The cursor counts only for the search that gave it.
  const subject = `${attempt} ${text}`;
  const [from, setFrom] = useState<{ subject: string; cursor?: string }>();
  const start = from?.subject === subject ? from : undefined;

  useEffect(() => {
    const request = new AbortController();
    const { signal } = request;

    async function search() {
      let matches: Match[] = [];

      for (let cursor = start?.cursor, isSearching = true; isSearching;) {
        const query = { date, attempt, text, cursor, limit: maxMatches - matches.length };
        const page = await get("/runs/{id}/log/search", { path: { id }, query, signal });
        signal.throwIfAborted();

        matches = [...matches, ...page.matches];
        cursor = page.next ?? undefined;
        isSearching = page.next !== null && matches.length < maxMatches;
        setFound({ matches, isSearching, bytesLeft: page.bytes_left, next: page.next });
      }
    }

    setFound({ matches: [], isSearching: text !== "" });
    if (text) {
      search().catch((error: unknown) => {
        if (!signal.aborted) {
          setFound((last) => ({ ...last, isSearching: false, error: asApiError(error) }));
        }
      });
    }
    return () => request.abort();
  }, [id, date, attempt, text, start]);

  return {
    ...found,
    text,
    isFurther: start?.cursor !== undefined,
    index: chosen ? found.matches.indexOf(chosen) : -1,
    choose: setChosen,
    searchFrom: (cursor?: string | null) => setFrom({ subject, cursor: cursor ?? undefined }),
  };
}

export type LogSearch = ReturnType<typeof useLogSearch>;

function describe({ matches, isSearching, bytesLeft, next, error, isFurther }: LogSearch): string {
  const lines = counted(matches.length, isFurther ? "more line" : "line");

  if (error) {
    return sentence(error.message);
  }
  if (isSearching) {
    return bytesLeft ? `${lines} so far, and ${formatBytes(bytesLeft)} to search…` : "Searching…";
  }
  if (next) {
    return `${lines}, and ${formatBytes(bytesLeft ?? 0)} not searched yet.`;
  }
  return matches.length > 0 || isFurther ? `${lines} found.` : "No line holds that text.";
}

export function Matches({ search, onShow }: { search: LogSearch; onShow: (match: Match) => void }) {
  const { matches, isSearching, next, index } = search;
  const list = useRef<HTMLUListElement>(null);

  useLayoutEffect(() => {
    list.current?.children[index]?.scrollIntoView({ block: "nearest" });
  }, [index]);

  return (
    <div class="log-matches">
      <div class="row">
        <span role="status">{describe(search)}</span>
        {!isSearching && next && (
          <Button small onClick={() => search.searchFrom(next)}>
            Search further
          </Button>
        )}
        {!isSearching && (
          <Button small kind="quiet" icon="refresh" onClick={() => search.searchFrom()}>
            Search again
          </Button>
        )}
        {matches.length > 0 && (
          <span class="muted small">
            <kbd>Enter</kbd> in the search field goes to the next.
          </span>
        )}
      </div>
      {matches.length > 0 && (
        <ul ref={list} aria-label="Lines found">
          {matches.map((match, position) => (
            <li key={position}>
              <button
                type="button"
                aria-current={position === index}
                tabIndex={position === Math.max(index, 0) ? 0 : -1}
                onClick={() => onShow(match)}
              >
                {match.step && <span class="muted">{match.step}: </span>}
                <MarkedText text={match.text} sought={search.text} maxMarks={3} />
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
