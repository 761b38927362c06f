import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { place } from "./address";
import { asApiError, send, urlOf } from "./api";
import type { Answer, ApiError, GetPath, Request } from "./api";
import { now } from "./now";
import { Observable } from "./observable";

export interface Poll<T> {
  /** This stays while the server is away, and while the answer to a new query is on its way. */
  data: T | undefined;
  error: ApiError | undefined;
  isLoading: boolean;
  refresh: () => void;
}

/** Data on the screen that is not up to date, and why, if it is for an error. */
export interface Staleness {
  asOf: number;
  error?: ApiError;
}

interface Result {
  url: string;
  data?: unknown;
  error?: ApiError;
}

const retryAfter = 2000;
const giveUpAfter = 30_000;
const staleAfter = 15_000;
const rememberedAnswers = 12;

const pollers = new Set<Poller>();

/** Back shows a view at once as it was, so that the browser can restore its scroll position. */
const remembered = new Map<string, unknown>();

/** This is about the oldest data on the screen, and is undefined while all is fresh. */
export const staleness = new Observable<Staleness | undefined>(undefined);

function updateStaleness(): void {
  const stale = [...pollers].flatMap((poller) => poller.staleness ?? []);
  staleness.value = stale.sort((a, b) => a.asOf - b.asOf)[0];
}

/** Asks for one address again and again, with one request at a time. */
class Poller {
  staleness: Staleness | undefined;

  private result: Result;
  private etag: string | null = null;
  private asOf = 0;
  private isDue = false;
  private request = new AbortController();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly url: string,
    private readonly every: number | false,
    private readonly report: (result: Result) => void,
  ) {
    this.result = { url };
    pollers.add(this);
    this.refresh();
  }

  /** The server works a request without an ETag out afresh. */
  refresh(): void {
    this.etag = null;
    void this.ask();
  }

  askIfDue(): void {
    if (this.isDue && !document.hidden) {
      void this.ask();
    }
  }

  stop(): void {
    this.cancel();
    pollers.delete(this);
    updateStaleness();

    remembered.delete(this.url);
    remembered.set(this.url, this.result.data);
    [...remembered.keys()].slice(0, -rememberedAnswers).forEach((url) => remembered.delete(url));
  }

  private cancel(): void {
    this.isDue = false;
    this.request.abort();
    clearTimeout(this.timer);
  }

  private async ask(): Promise<void> {
    this.cancel();
    const { signal } = (this.request = new AbortController());

    try {
      const response = await send(this.url, {
        headers: this.etag ? { "If-None-Match": this.etag } : {},
        signal: AbortSignal.any([signal, AbortSignal.timeout(giveUpAfter)]),
      });
      const data: unknown = response.status === 304 ? this.result.data : await response.json();

      signal.throwIfAborted();
      this.succeed(data, response.headers);
    } catch (error) {
      if (!signal.aborted) {
        this.fail(asApiError(error));
      }
    }
  }

  private succeed(data: unknown, headers: Headers): void {
    const age = Number(headers.get("Age")) * 1000;

    this.etag = headers.get("ETag");
    this.asOf = now() - age;
    this.staleness = age > staleAfter ? { asOf: this.asOf } : undefined;
    this.finish({ url: this.url, data }, this.every);
  }

  private fail(error: ApiError): void {
    const data = error.isPassing ? this.result.data : undefined;
    const isHopeless = error.status === 400 || error.status === 401;

    this.etag = data === undefined ? null : this.etag;
    this.staleness = data === undefined ? undefined : { asOf: this.asOf, error };
    this.finish(
      { url: this.url, data, error },
      error.isPassing ? retryAfter : !isHopeless && this.every,
    );
  }

  private finish(result: Result, pause: number | false): void {
    if (result.data !== this.result.data || result.error !== this.result.error) {
      this.result = result;
      this.report(result);
    }
    updateStaleness();

    if (pause !== false) {
      this.timer = setTimeout(() => {
        this.isDue = true;
        this.askIfDue();
      }, pause);
    }
  }
}

document.addEventListener("visibilitychange", () => {
  pollers.forEach((poller) => poller.askIfDue());
});

/** Brings all that the page shows up to date, as is due after any change. */
export function refreshAll(): void {
  remembered.clear();
  pollers.forEach((poller) => poller.refresh());
}

/** Keeps the answer to a GET up to date, while the tab can be seen. */
export function usePoll<P extends GetPath>(
  path: P,
  request: Request<P>,
  { every = 3000, enabled = true }: { every?: number | false; enabled?: boolean } = {},
): Poll<Answer<P>> {
  const url = urlOf(path, request);
  const poller = useRef<Poller>();
  const [result, setResult] = useState<Result>(() => ({
    url,
    data: place.value.reachedBy === "history" ? remembered.get(url) : undefined,
  }));

  useLayoutEffect(() => {
    const started = enabled ? new Poller(url, every, setResult) : undefined;
    poller.current = started;
    return () => started?.stop();
  }, [url, every, enabled]);

  const isCurrent = result.url === url;
  const isSameSubject = result.url.split("?")[0] === url.split("?")[0];

  return {
    data: isSameSubject ? (result.data as Answer<P> | undefined) : undefined,
    error: isCurrent ? result.error : undefined,
    isLoading: enabled && (!isCurrent || (result.data === undefined && !result.error)),
    refresh: () => poller.current?.refresh(),
  };
}
