import { BackfillButton } from "../actions";
import { literalPattern } from "./text";

export function BackfillOfRun({ id, date }: { id: string; date: string }) {
  return (
    <BackfillButton filter={`^${literalPattern(id)}$`} dates={date} label="Backfill it" compact />
  );
}
