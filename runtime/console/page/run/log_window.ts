import { useCallback, useEffect, useRef, useState } from "preact/hooks";

import { type ApiError, asApiError, get, type Schemas } from "../app/api";

/** This names one log. */
export interface LogName {
  id: string;
  date: string;
  attempt: number;
  step?: string;
}

export type Part = Pick<Schemas["LogText"], "start" | "end" | "text">;

/** A number is an offset, at which a part will begin. */
export type Move = "start" | "earlier" | "later" | "end" | number;

/** The parts follow one another without a gap. The move is the one that led here. */
export interface LogWindow {
  parts: Part[];
  move?: Move;
}

export const partBytes = 64 * 1024;

const maxBytes = 6 * partBytes;
const maxParts = 500;
const retryAfter = 2000;

/** What is too much goes from the end that the reader is moving away from. */
function bounded(parts: Part[], keep: "first" | "last"): Part[] {
  const first = parts[0]?.start ?? 0;
  const last = parts.at(-1)?.end ?? 0;

  return keep === "first"
    ? parts.filter((part) => part.end - first <= maxBytes).slice(0, maxParts)
    : parts.filter((part) => last - part.start <= maxBytes).slice(-maxParts);
}

async function moved(name: LogName, parts: Part[], move: Move, signal: AbortSignal) {
  const { id, ...log } = name;

  async function read(place: { from?: number; before?: number }): Promise<Part> {
    const query = { ...log, ...place, bytes: partBytes };
    const { start, end, text } = await get("/runs/{id}/log", { path: { id }, query, signal });
    return { start, end, text };
  }

  // A tail may have moved on since the last part was read, and the parts then do not meet.
  switch (move) {
    case "start":
      return [await read({ from: 0 })];
    case "end":
      return [await read({})];
    case "earlier": {
      const part = await read({ before: parts[0]?.start });
      return part.end === parts[0]?.start ? bounded([part, ...parts], "first") : parts;
    }
    case "later": {
      const part = await read({ from: parts.at(-1)?.end });
      return part.start === parts.at(-1)?.end ? bounded([...parts, part], "last") : [part];
    }
    default:
      return Promise.all([read({ before: move }), read({ from: move })]);
  }
}

/**
 * Holds a bounded stretch of one log, however long that is. A move takes the place of one that is
 * under way, and is tried again while the server is away.
 */
export function useLogWindow({ id, date, attempt, step }: LogName) {
  const [window, setWindow] = useState<LogWindow>({ parts: [] });
  const [error, setError] = useState<ApiError>();
  const [wish, setWish] = useState<{ move: Move }>();

  const parts = useRef(window.parts);
  parts.current = window.parts;

  useEffect(() => {
    const request = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;

    async function carryOut(move: Move) {
      try {
        const all = await moved({ id, date, attempt, step }, parts.current, move, request.signal);
        request.signal.throwIfAborted();

        setWindow({ parts: all.filter((part) => part.end > part.start), move });
        setError(undefined);
        setWish((latest) => (latest === wish ? undefined : latest));
      } catch (thrown) {
        if (request.signal.aborted) {
          return;
        }

        const failure = asApiError(thrown);
        setError(failure);
        if (failure.isPassing) {
          timer = setTimeout(() => void carryOut(move), retryAfter);
        }
      }
    }

    if (wish) {
      void carryOut(wish.move);
    }
    return () => {
      request.abort();
      clearTimeout(timer);
    };
  }, [wish, id, date, attempt, step]);

  const go = useCallback((move: Move) => setWish({ move }), []);
  return { window, error, go, isMoving: wish !== undefined };
}
