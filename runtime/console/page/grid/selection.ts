// A selection is some jobs on a range of dates, which is what an action takes.

import type { Column } from "./columns";
import type { Row } from "./rows";

// The dates' headings are the row -1, and the jobs' names are the column -1.
export const heading = -1;

export interface Position {
  row: number;
  column: number;
}

export interface Selection {
  jobs: ReadonlySet<number>;
  first: string;
  last: string;
}

export interface Sheet {
  rows: readonly Row[];
  columns: readonly Column[];

  // The filters leave these jobs, and look at these columns.
  jobs: readonly number[];
  scope: readonly Column[];
}

export function hasDate(selection: Selection | undefined, date: string): boolean {
  return selection !== undefined && selection.first <= date && date <= selection.last;
}

export function shareOf(
  selection: Selection | undefined,
  jobs: readonly number[],
): "none" | "some" | "all" {
  const count = selection ? jobs.filter((job) => selection.jobs.has(job)).length : 0;
  if (count === 0) {
    return "none";
  }
  return count === jobs.length ? "all" : "some";
}

// A range may end within an open folder, so that stands for its jobs only when it is alone.
function jobsBetween(sheet: Sheet, top: number, bottom: number): readonly number[] {
  if (top === heading) {
    return sheet.jobs;
  }
  return sheet.rows
    .slice(top, bottom + 1)
    .flatMap((row) => (row.folder?.isOpen && top < bottom ? [] : row.jobs));
}

export function rangeOf(sheet: Sheet, from: Position, to: Position): Selection | undefined {
  const jobs = jobsBetween(sheet, Math.min(from.row, to.row), Math.max(from.row, to.row));

  const left = Math.min(from.column, to.column);
  const right = Math.max(from.column, to.column);
  const columns = left === heading ? sheet.scope : sheet.columns.slice(left, right + 1);

  const first = columns[0]?.date;
  const last = columns.at(-1)?.date;
  return jobs.length > 0 && first && last ? { jobs: new Set(jobs), first, last } : undefined;
}

// The jobs of a row join the selection on the dates that it has, or leave it if all are in it.
export function withRowToggled(
  sheet: Sheet,
  selection: Selection | undefined,
  at: Position,
): Selection | undefined {
  const own = rangeOf(sheet, at, at);
  if (!selection || !own) {
    return selection ?? own;
  }

  const jobs = new Set(selection.jobs);
  const isLeaving = shareOf(selection, [...own.jobs]) === "all";
  for (const job of own.jobs) {
    if (isLeaving) {
      jobs.delete(job);
    } else {
      jobs.add(job);
    }
  }
  return jobs.size > 0 ? { ...selection, jobs } : undefined;
}
