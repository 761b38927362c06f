import "./jump.css";

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

import { Dialog, ErrorState, StateBadge, Tag } from "../components";
import { jobAddress, navigate, runAddress } from "./address";
import type { Answer } from "./api";
import { usePoll } from "./poll";

interface Match {
  name: string;
  href: string;
  tags: ComponentChildren;
}

const typingPause = 120;

/** An id that was pasted whole comes first, so that Enter opens it. */
function matchesOf({ jobs, runs }: Answer<"/search">, text: string): Match[] {
  const matches = [
    ...jobs.map(({ name, paused, left }) => ({
      name,
      href: jobAddress(name),
      tags: (
        <>
          {paused && <StateBadge state="paused" />}
          <Tag>{left ? "former job" : "job"}</Tag>
        </>
      ),
    })),
    ...runs.map(({ id, date, state }) => ({
      name: id,
      href: runAddress(id, date),
      tags: <StateBadge state={state} />,
    })),
  ];

  return matches.sort((a, b) => Number(b.name === text) - Number(a.name === text));
}

/** Searches as the user types, and opens a job or a run. */
export function Jump({ onClose }: { onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const [text, setText] = useState("");
  const [index, setIndex] = useState(0);
  const [isEntered, setEntered] = useState(false);

  const search = usePoll("/search", { query: { text } }, { every: false, enabled: text !== "" });
  const matches = text && search.data ? matchesOf(search.data, text) : [];
  const isSettled = text === typed.trim() && !search.isLoading;
  const chosen = matches[index];

  useEffect(() => {
    const timer = setTimeout(() => setText(typed.trim()), typingPause);
    return () => clearTimeout(timer);
  }, [typed]);

  // Enter may come before the answer, and must not open a match of what was typed earlier.
  useEffect(() => {
    if (isEntered && isSettled && chosen) {
      onClose();
      navigate(chosen.href);
    }
  });

  useEffect(() => {
    document.getElementById(`jump-${index}`)?.scrollIntoView({ block: "nearest" });
  }, [index]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];

    if (step && matches.length > 0) {
      event.preventDefault();
      setIndex((index + step + matches.length) % matches.length);
    } else if (event.key === "Enter" && !event.isComposing) {
      setEntered(true);
    }
  }

  return (
    <Dialog title="Go to a job or a run" casual onClose={onClose}>
      <input
        type="text"
        role="combobox"
        aria-label="Name or id"
        aria-controls="jump-matches"
        aria-expanded={matches.length > 0}
        aria-activedescendant={chosen && `jump-${index}`}
        placeholder="Part of a job's name or a run's id"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        autofocus
        value={typed}
        onInput={(event) => {
          setTyped(event.currentTarget.value);
          setIndex(0);
          setEntered(false);
        }}
        onKeyDown={onKeyDown}
      />

      <div id="jump-matches" role="listbox" aria-label="Matches" hidden={matches.length === 0}>
        {matches.map(({ name, href, tags }, position) => (
          <a
            key={href}
            id={`jump-${position}`}
            class="jump-match"
            href={href}
            role="option"
            aria-selected={position === index}
            tabIndex={-1}
            onClick={onClose}
          >
            <bdi>{name}</bdi>
            {tags}
          </a>
        ))}
      </div>

      {search.error && <ErrorState error={search.error} />}
      <p class="muted small" role="status">
        {text && search.data && matches.length === 0
          ? "Nothing matches. Try fewer words, or a shorter part of the name."
          : "The arrow keys choose a match, and Enter opens it."}
      </p>
    </Dialog>
  );
}
