import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Schemas } from "../app/api";
import { Button, Loading, Notice, sentence } from "../components";
import { type LogName, type LogWindow, type Move, partBytes, useLogWindow } from "./log_window";
import { MarkedText } from "./marked_text";
import { formatBytes } from "./text";

/** Each new object is a new wish to go there. */
export interface Destination {
  place: "start" | "end" | number;
}

interface Props {
  name: LogName;
  /** This is the latest that is known of the log. */
  log: Schemas["LogText"];
  destination: Destination;
  sought: string;
  wraps: boolean;
  /** The user has stopped following the log to read it, or has come back to its end. */
  onFollowing: (follows: boolean) => void;
}

function topsOf(pane: HTMLElement): Map<string, number> {
  const parts = [...pane.querySelectorAll<HTMLElement>("[data-start]")];
  return new Map(parts.map((part) => [part.dataset.start ?? "", part.offsetTop]));
}

/** What the user is reading stays where it is, though parts have come and gone above it. */
function keepPlace(pane: HTMLElement, before: { tops: Map<string, number>; scrollTop: number }) {
  const [start = "", top] = [...topsOf(pane)].find(([start]) => before.tops.has(start)) ?? [];
  const oldTop = before.tops.get(start);

  pane.scrollTop = top === undefined || oldTop === undefined ? 0 : before.scrollTop + top - oldTop;
}

function showMatch(pane: HTMLElement, offset: number) {
  const part = pane.querySelector<HTMLElement>(`[data-start="${offset}"]`);
  const match = part?.querySelector("mark") ?? part;

  pane.scrollTop = (match?.offsetTop ?? 0) - pane.clientHeight / 2;
  pane.scrollLeft = (match?.offsetLeft ?? 0) - pane.clientWidth / 2;
}

/** Scrolls the pane as the window's last move calls for, and reports the user's own scrolling. */
function useScrolling(window: LogWindow, follows: boolean, onUserScroll: (atEnd: boolean) => void) {
  const ref = useRef<HTMLDivElement>(null);
  const last = useRef({ window, tops: new Map<string, number>(), scrollTop: 0 });

  useLayoutEffect(() => {
    const pane = ref.current;
    if (!pane) {
      return;
    }

    const hasMoved = window !== last.current.window;
    if (hasMoved && typeof window.move === "number") {
      showMatch(pane, window.move);
    } else if (hasMoved && window.move === "start") {
      pane.scrollTop = 0;
    } else if (follows) {
      pane.scrollTop = pane.scrollHeight;
    } else if (hasMoved) {
      keepPlace(pane, last.current);
    }
    last.current = { window, tops: topsOf(pane), scrollTop: pane.scrollTop };
  });

  function onScroll() {
    const pane = ref.current;
    if (pane && pane.scrollTop !== last.current.scrollTop) {
      last.current.scrollTop = pane.scrollTop;
      onUserScroll(pane.scrollHeight - pane.scrollTop - pane.clientHeight < 8);
    }
  }
  return { ref, onScroll };
}

/** The text is not virtualised, so selecting, copying and the keys work as in any page. */
export function LogPane({ name, log, destination, sought, wraps, onFollowing }: Props) {
  const { window, error, go, isMoving } = useLogWindow(name);
  const [follows, setFollows] = useState(destination.place === "end");

  const { parts } = window;
  const earlier = (parts[0]?.start ?? log.first) - log.first;
  const later = log.end - (parts.at(-1)?.end ?? log.first);

  useEffect(() => {
    setFollows(destination.place === "end");
    go(destination.place);
  }, [destination, go]);

  // Each poll that finds the log longer brings one move. A log that races ahead is skipped through.
  const followedTo = useRef(log.end);
  useEffect(() => {
    if (follows && later > 0 && !isMoving && followedTo.current !== log.end) {
      followedTo.current = log.end;
      go(later > partBytes ? "end" : "later");
    }
  }, [follows, later, isMoving, log.end, go]);

  function follow(shall: boolean) {
    if (shall !== follows) {
      setFollows(shall);
      onFollowing(shall);
    }
  }

  const scrolling = useScrolling(window, follows, (atEnd) => follow(atEnd && later <= partBytes));

  function more(move: Move, bytes: number) {
    function onClick() {
      follow(false);
      go(move);
      scrolling.ref.current?.focus({ preventScroll: true });
    }

    return (
      <div class="log-edge">
        <Button small onClick={onClick}>
          Show {move} output ({formatBytes(bytes)})
        </Button>
      </div>
    );
  }

  return (
    <>
      {error && !error.isPassing && <Notice tone="bad">{sentence(error.message)}</Notice>}
      <div class="log-pane" role="region" aria-label="Output" tabIndex={0} {...scrolling}>
        {window.move === undefined && <Loading what="the log" />}
        {earlier > 0 && more("earlier", earlier)}
        {earlier <= 0 && parts[0] && parts[0].start > 0 && (
          <p class="log-edge muted">The tail leaves out the first {formatBytes(parts[0].start)}.</p>
        )}
        <pre class={wraps ? "log-wrapped" : undefined}>
          {parts.map(({ start, text }) => (
            <span
              key={start}
              data-start={start}
              class={start === destination.place ? "log-found" : undefined}
            >
              <MarkedText text={text} sought={sought} maxMarks={2000} />
            </span>
          ))}
        </pre>
        {later > 0 && !follows && parts.length > 0 && more("later", later)}
      </div>
      {!log.over && (
        <p class="log-foot muted small" role="status">
          {follows ? "Following the log as it grows." : "Paused. Go to the end to follow again."}
        </p>
      )}
    </>
  );
}
