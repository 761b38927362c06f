import "./log.css";

import { useMemo, useState } from "preact/hooks";

import { address, navigate, useQuery } from "../app/address";
import { asApiError, download, type Schemas } from "../app/api";
import { stored, useObservable } from "../app/observable";
import { usePoll } from "../app/poll";
import { useShortcut } from "../app/shortcuts";
import {
  Button,
  Empty,
  Loaded,
  Notice,
  SearchField,
  Section,
  sentence,
  stateWord,
  toast,
} from "../components";
import { type Destination, LogPane } from "./log_pane";
import { type Match, Matches, useLogSearch } from "./log_search";
import type { LogName } from "./log_window";
import { formatBytes } from "./text";

type Details = Schemas["RunDetails"];
type Log = Schemas["LogText"];

const sectionId = "run-log";
const searchId = "run-log-search";

const wrapping = stored<"on" | "off">("log-wrapping", "on");

/** The log is chosen in the address. Without an attempt or a step, it is the latest. */
export function showLog({ attempt, step }: { attempt?: number; step?: string }): void {
  navigate(address(location.pathname, { attempt, step, at: null }, location.search), {
    replace: true,
  });
  document.getElementById(sectionId)?.scrollIntoView({ block: "nearest" });
}

/** Whoever follows the latest step is taken on to the next, and whoever reads is left in peace. */
function stepToShow(log: Log, follows: boolean): string | null {
  return follows && log.step === log.main_step ? null : log.step;
}

function AttemptChoice({ details, attempt }: { details: Details; attempt: number }) {
  const last = details.run.attempts;

  return (
    <select
      aria-label="Attempt"
      value={attempt}
      onChange={({ currentTarget: { value } }) =>
        showLog({ attempt: Number(value) === last ? undefined : Number(value) })
      }
    >
      {details.attempts.toReversed().map(({ attempt, state }) => (
        <option key={attempt} value={attempt ?? 0}>
          Attempt {attempt}: {state === "cutoff" || !state ? "cut off" : stateWord(state)}
        </option>
      ))}
    </select>
  );
}

function StepChoice({ log, onChange }: { log: Log; onChange: (step: string) => void }) {
  const isListed = log.steps.some(({ step }) => step === log.step);

  return (
    <select
      aria-label="Step"
      value={log.step ?? ""}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {!isListed && <option value={log.step ?? ""}>{log.step}</option>}
      {log.steps.map(({ step, size }) => (
        <option key={step} value={step}>
          {step} ({formatBytes(size)})
        </option>
      ))}
    </select>
  );
}

function DownloadButton({ name: { id, date, attempt }, log }: { name: LogName; log: Log }) {
  const [isBusy, setBusy] = useState(false);
  const fileName = `${id}.${attempt}${log.source === "store" ? ".tail" : ""}.log`;

  async function save() {
    setBusy(true);
    try {
      const request = { path: { id }, query: { date, attempt } };
      await download("/runs/{id}/log/download", request, fileName);
    } catch (error) {
      toast(`The log was not saved. ${sentence(asApiError(error).message)}`, "bad");
    }
    setBusy(false);
  }

  return (
    <Button small icon="download" busy={isBusy} onClick={save}>
      Download
    </Button>
  );
}

function NoOutput({ log }: { log: Log }) {
  if (log.source === "none" && log.steps.length > 0) {
    return (
      <Empty title="This step has no log in this attempt.">
        It has not begun, or runs no command. Choose another step or attempt.
      </Empty>
    );
  }
  if (!log.over) {
    return (
      <Empty title="Nothing has been written yet." icon="clock">
        Output shows here as it comes{log.host && `, within seconds from the host ${log.host}`}.
      </Empty>
    );
  }
  return log.source === "none" ? (
    <Empty title="The log cannot be read here.">{sentence(log.note ?? "")}</Empty>
  ) : (
    <Empty title="Nothing was written.">Its commands printed no output and no errors.</Empty>
  );
}

export function LogSection({ details }: { details: Details }) {
  const { id, date, attempts } = details.run;
  const [query, setQuery] = useQuery();
  const wraps = useObservable(wrapping) === "on";

  const attempt = Math.min(Number.parseInt(query.get("attempt") ?? "") || attempts, attempts);
  const name = { id, date, attempt, step: query.get("step") ?? undefined };
  const sought = query.get("search") ?? "";

  // The poll only watches the log's end, and the pane reads what it needs.
  const isRunning = attempt === attempts && details.run.state === "running";
  const poll = usePoll(
    "/runs/{id}/log",
    { path: { id }, query: { date, attempt, step: name.step, bytes: 1024 } },
    { every: isRunning && 1500 },
  );
  const log = poll.data;
  const hasOutput = log !== undefined && (log.size > 0 || log.steps.length > 0);

  // Counting the jumps lets the user go to the same place again.
  const at = query.get("at") ?? "";
  const [jumps, setJumps] = useState(0);
  const destination = useMemo(
    (): Destination & { jumps: number } => ({
      place: at === "start" ? at : /^\d+$/.test(at) ? Number(at) : "end",
      jumps,
    }),
    [at, jumps],
  );

  function jump(changes: { at: "start" | number | null; step?: string | null }) {
    setQuery(changes);
    setJumps(jumps + 1);
  }

  const search = useLogSearch(name, hasOutput ? sought : "");

  function showMatch(match: Match | undefined) {
    if (match) {
      search.choose(match);
      jump({ at: match.offset, step: match.step });
    }
  }

  function onSearchKey(event: KeyboardEvent) {
    const { matches, index } = search;
    const isCommitted = (event.target as HTMLInputElement).value === sought;

    if (event.key === "Enter" && isCommitted) {
      showMatch(matches.at(event.shiftKey ? Math.max(index, 0) - 1 : (index + 1) % matches.length));
    }
  }

  useShortcut("f", "Find in the log", () => document.getElementById(searchId)?.focus(), {
    enabled: hasOutput,
  });

  return (
    <Section
      title="Log"
      id={sectionId}
      hint={log && log.size > 0 && formatBytes(log.size)}
      flush
      actions={
        <>
          {attempts > 1 && <AttemptChoice details={details} attempt={attempt} />}
          {log && log.steps.length > 0 && (
            <StepChoice log={log} onChange={(step) => jump({ step, at: null })} />
          )}
        </>
      }
    >
      {hasOutput && (
        <div class="log-tools toolbar">
          <SearchField
            id={searchId}
            label={log.steps.length > 0 ? "Search all steps' logs" : "Search the whole log"}
            value={sought}
            onChange={(text) => setQuery({ search: text })}
            onKeyDown={onSearchKey}
          />
          <div class="log-buttons row">
            <label class="row">
              <input
                type="checkbox"
                checked={wraps}
                onChange={() => (wrapping.value = wraps ? "off" : "on")}
              />
              Wrap
            </label>
            <Button small icon="up" onClick={() => jump({ at: "start", step: log.step })}>
              Start
            </Button>
            <Button
              small
              icon="down"
              onClick={() => jump({ at: null, step: stepToShow(log, true) })}
            >
              End
            </Button>
            <DownloadButton name={name} log={log} />
          </div>
        </div>
      )}
      {hasOutput && sought && <Matches search={search} onShow={showMatch} />}
      {log?.source === "store" && <Notice>{sentence(log.note ?? "")}</Notice>}

      <Loaded poll={poll} what="the log">
        {(shown) =>
          shown.size === 0 ? (
            <NoOutput log={shown} />
          ) : (
            <LogPane
              key={`${shown.attempt} ${shown.step}`}
              name={{ id, date, attempt: shown.attempt, step: shown.step ?? undefined }}
              log={shown}
              destination={destination}
              sought={sought}
              wraps={wraps}
              onFollowing={(follows) => isRunning && setQuery({ step: stepToShow(shown, follows) })}
            />
          )
        }
      </Loaded>
    </Section>
  );
}
