import { useShortcut } from "../app/shortcuts";
import { Button } from "./button";

interface Props {
  label: string;
  /** This is empty while the latest date is not known. */
  value: string;
  /** One step is so many days. */
  days: number;
  isLatest: boolean;
  /** No date stands for the latest. */
  onChange: (date: string | null) => void;
}

export function DateStepper({ label, value, days, isLatest, onChange }: Props) {
  function step(direction: number) {
    const time = Date.parse(value) + direction * days * 86_400_000;
    onChange(Number.isNaN(time) ? null : new Date(time).toISOString().slice(0, 10));
  }

  useShortcut("[", "Show earlier dates", () => step(-1));
  useShortcut("]", "Show later dates", () => step(1));

  return (
    <div class="row" role="group" aria-label="Dates">
      <Button icon="left" aria-label="Earlier dates" onClick={() => step(-1)} />
      <input
        type="date"
        aria-label={label}
        value={value}
        onChange={({ currentTarget }) => currentTarget.value && onChange(currentTarget.value)}
      />
      <Button icon="right" aria-label="Later dates" onClick={() => step(1)} />
      <Button disabled={isLatest} onClick={() => onChange(null)}>
        Latest
      </Button>
    </div>
  );
}
