// These work out which jobs the filters leave, and the rows that they and their folders make.

import type { Schemas } from "../app/api";
import type { Column } from "./columns";
import { statesIn, totalOf, type Counts } from "./counts";
import { projectTitles, sortedByName, type Folder } from "./folders";
import type { Filters, Settings } from "./settings";

type Jobs = Schemas["GridJobs"];

export interface Row {
  title: string;
  depth: number;

  // A job's row has that job, and a folder's has all in it that the filters leave.
  jobs: number[];

  folder?: { path: string; isOpen: boolean };
  isPaused?: boolean;
}

function onAny(columns: readonly Column[], test: (counts: Counts) => boolean) {
  const testers = columns.map((column) => column.tester(test));
  return (job: number) => testers.some((passes) => passes(job));
}

// A job that has left its project is listed only where it has runs.
export function listedJobs(jobs: Jobs, columns: readonly Column[]): number[] {
  const hasRuns = onAny(columns, (counts) => totalOf(counts) > 0);

  return [...jobs.names.keys()].filter(
    (job) => jobs.folders[jobs.job_folders[job] ?? 0]?.path !== null || hasRuns(job),
  );
}

// Each word of the search is in the job's name or in the path of its folder.
export function jobsFound(jobs: Jobs, among: number[], filters: Filters): number[] {
  const words = filters.search.toLowerCase().split(" ").filter(Boolean);
  const projects = projectTitles(jobs);

  return among.filter((job) => {
    const folder = jobs.folders[jobs.job_folders[job] ?? 0];
    if (filters.project !== "" && projects[folder?.project ?? 0] !== filters.project) {
      return false;
    }
    if (words.length === 0) {
      return true;
    }

    const text = `${jobs.names[job] ?? ""} ${folder?.path ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export function jobsInStates(
  jobs: Jobs,
  among: number[],
  columns: readonly Column[],
  { states, isLate, isPaused }: Filters,
): number[] {
  const paused = new Set(jobs.paused);
  const asksForRuns = states.length > 0 || isLate;
  const hasSuchRun = onAny(
    columns,
    (counts) => statesIn(counts, states).length > 0 && (!isLate || Boolean(counts.late)),
  );

  return among.filter((job) => (!isPaused || paused.has(job)) && (!asksForRuns || hasSuchRun(job)));
}

export function areFoldersOpen({ grouping }: Settings, jobCount: number): boolean {
  const fewJobs = 200;
  return grouping === "open" || (grouping === "auto" && jobCount <= fewJobs);
}

export function rowsOf(jobs: Jobs, root: Folder, shown: number[], settings: Settings): Row[] {
  const { grouping, opened, closed } = settings;
  const areOpen = areFoldersOpen(settings, shown.length);

  const paused = new Set(jobs.paused);
  const jobRow = (job: number, depth: number): Row => ({
    title: jobs.names[job] ?? "",
    depth,
    jobs: [job],
    isPaused: paused.has(job),
  });

  if (grouping === "off") {
    return sortedByName([...shown], jobs.names).map((job) => jobRow(job, 0));
  }

  const isShown = new Set(shown);
  const ownJobs = (folder: Folder) => folder.jobs.filter((job) => isShown.has(job));
  const allJobs = (folder: Folder): number[] =>
    ownJobs(folder).concat(folder.folders.flatMap(allJobs));

  const rows: Row[] = [];
  const addContents = (parent: Folder, depth: number) => {
    for (const folder of parent.folders) {
      const { path, title } = folder;
      const isOpen = areOpen ? !closed.includes(path) : opened.includes(path);
      const row = {
        title,
        depth,
        jobs: allJobs(folder),
        folder: { path, isOpen },
      };

      if (row.jobs.length > 0) {
        rows.push(row);
      }
      if (isOpen) {
        addContents(folder, depth + 1);
      }
    }

    for (const job of ownJobs(parent)) {
      rows.push(jobRow(job, depth));
    }
  };

  addContents(root, 0);
  return rows;
}
