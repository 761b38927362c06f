// The first view says these of its forecast too.

import type { Schemas } from "../app/api";
import { formatCount, Icon, Prose, sentence, Tag } from "../components";

const kinds = [
  { key: "missed", words: "missed", tone: "warn", icon: "clock" },
  { key: "will_miss", words: "will be missed", tone: "warn", icon: "clock" },
  { key: "in_doubt", words: "in doubt", tone: "plain", icon: "info" },
  { key: "on_time", words: "on time", tone: "good", icon: "check" },
] as const;

export function DeadlineCounts({ counts }: { counts: Schemas["ForecastDeadlines"] }) {
  const present = kinds.filter(({ key }) => counts[key] > 0);

  return (
    <div class="row">
      <span>Deadlines:</span>
      {present.map(({ key, words, tone, icon }) => (
        <Tag key={key} tone={tone}>
          <Icon name={icon} />
          {formatCount(counts[key])} {words}
        </Tag>
      ))}
      {present.length === 0 && <span class="muted">none</span>}
    </div>
  );
}

export function ForecastNotes({ notes }: { notes: readonly string[] }) {
  return (
    <>
      {notes.map((note) => (
        <p key={note} class="muted small">
          <Prose text={sentence(note)} />
        </p>
      ))}
    </>
  );
}
