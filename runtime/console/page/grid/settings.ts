// All that decides what the grid shows is in its address.

import { midnightOf } from "./columns";
import { statesByWorry, type State } from "./counts";

export interface Filters {
  search: string;
  project: string;
  isPaused: boolean;

  // A job is shown if it has such a run on the date, or without one on any date of the grid.
  states: State[];
  isLate: boolean;
  date: string;
}

// With "auto", the folders are open if they hold few jobs.
export type Grouping = "auto" | "open" | "closed" | "off";

export interface Settings {
  filters: Filters;

  days: number;
  until: string;

  // The folders with these paths are exceptions to the grouping.
  grouping: Grouping;
  opened: string[];
  closed: string[];
}

export const dayChoices = [7, 14, 31];

export const noFilters = {
  search: undefined,
  project: undefined,
  paused: undefined,
  state: undefined,
  late: undefined,
  date: undefined,
};

export const noExceptions = { open: undefined, closed: undefined };

// Like any other setting, a date that makes no sense is passed over.
function dateIn(query: URLSearchParams, name: string): string | undefined {
  const text = query.get(name) ?? "";
  const midnight = midnightOf(text);
  return !isNaN(midnight.getTime()) && midnight.toISOString().slice(0, 10) === text
    ? text
    : undefined;
}

export function settingsOf(query: URLSearchParams): Settings {
  const states = query.getAll("state");
  const date = dateIn(query, "date") ?? "";
  const usualDays = matchMedia("(max-width: 720px)").matches ? 7 : 14;
  const groupings: Grouping[] = ["open", "closed", "off"];

  return {
    filters: {
      search: query.get("search") ?? "",
      project: query.get("project") ?? "",
      isPaused: query.get("paused") === "true",
      states: statesByWorry.filter((state) => states.includes(state)),
      isLate: query.get("late") === "true",
      date,
    },
    days: dayChoices.find((days) => String(days) === query.get("days")) ?? usualDays,
    until: dateIn(query, "until") ?? date,
    grouping: groupings.find((grouping) => grouping === query.get("folders")) ?? "auto",
    opened: query.getAll("open"),
    closed: query.getAll("closed"),
  };
}
