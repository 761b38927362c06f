import { useEffect, useState } from "preact/hooks";

import { type Answer, type ApiError, asApiError, type Body, post } from "../app/api";
import type { PostPath, Schemas } from "../app/api";

export type Change = Schemas["Change"];

export type ChangePath = {
  [P in PostPath]: P extends `/actions/${string}`
    ? Answer<P, "post"> extends Change
      ? P
      : never
    : never;
}[PostPath];

export type ChangeRequest = { [P in ChangePath]: { path: P; body: Body<P> } }[ChangePath];

export function ask(
  { path, body }: ChangeRequest,
  options: Schemas["ChangeOptions"],
  signal?: AbortSignal,
): Promise<Change> {
  return post(path, { body: { ...body, ...options }, signal });
}

export interface Preview {
  /** While a new one is on its way, this is the last, and must not be confirmed. */
  change?: Change;
  error?: ApiError;
  isLoading: boolean;
  reload: () => void;
}

const typingPause = 250;

/** Makes a dry run of the request, and another whenever that changes. */
export function usePreview(request: ChangeRequest | undefined): Preview {
  const [round, setRound] = useState(0);
  const [result, setResult] = useState<{ key: string; change?: Change; error?: ApiError }>();

  const key = JSON.stringify([round, request]);
  const isFirst = result === undefined;

  useEffect(() => {
    const abort = new AbortController();

    async function load(wanted: ChangeRequest) {
      const answer = await ask(wanted, { dry_run: true }, abort.signal).then(
        (change) => ({ change }),
        (error: unknown) => ({ error: asApiError(error) }),
      );
      if (!abort.signal.aborted) {
        setResult({ key, ...answer });
      }
    }

    const timer = request && setTimeout(() => void load(request), isFirst ? 0 : typingPause);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
    // The key stands for the request, which is a new object at each render.
    // eslint-disable-next-line react-hooks/exhaustive-deps
  }, [key]);

  const isCurrent = result?.key === key;
  return {
    change: request && result?.change,
    error: isCurrent ? result.error : undefined,
    isLoading: request !== undefined && !isCurrent,
    reload: () => setRound((last) => last + 1),
  };
}
