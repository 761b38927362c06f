// Jobs are grouped as their sources are, without the folders that would group nothing.

import type { Schemas } from "../app/api";

type Jobs = Schemas["GridJobs"];

export interface Folder {
  // The path tells it from all other folders, and the title from its siblings.
  path: string;
  title: string;

  folders: Folder[];

  // These are the numbers of the jobs that are in it, and in none of its folders.
  jobs: number[];
}

interface Branch {
  branches: Map<string, Branch>;
  jobs: number[];

  // A project, or the jobs that have left it, stay apart however few they are.
  isKept: boolean;
}

const folderOrder = new Intl.Collator("en", { numeric: true });

// A project that has no name is known by its plan.
export function projectTitles(jobs: Jobs): string[] {
  return jobs.projects.map((project, place) => project.name ?? project.plan ?? `#${place + 1}`);
}

function branchOf(parent: Branch, title: string, isKept: boolean): Branch {
  const branch = parent.branches.get(title) ?? { branches: new Map(), jobs: [], isKept };
  parent.branches.set(title, branch);
  return branch;
}

function treeOf(jobs: Jobs): Branch {
  const root: Branch = { branches: new Map(), jobs: [], isKept: true };
  const projects = projectTitles(jobs);

  const branches = jobs.folders.map(({ project, path }) => {
    const top = projects.length > 1 ? branchOf(root, projects[project] ?? "", true) : root;
    if (path === null) {
      return branchOf(top, "no longer in the project", true);
    }

    const titles = path.split("/").filter((title) => title !== "");
    return titles.reduce((parent, title) => branchOf(parent, title, false), top);
  });

  jobs.job_folders.forEach((folder, job) => branches[folder]?.jobs.push(job));
  return root;
}

export function sortedByName(numbers: number[], names: readonly string[]): number[] {
  return numbers.sort((one, other) => ((names[one] ?? "") < (names[other] ?? "") ? -1 : 1));
}

// Each Oozie job has a folder of its own, so a lone job joins the folder above.
function folderOf(branch: Branch, path: string, title: string, names: readonly string[]): Folder {
  const folder: Folder = { path, title, folders: [], jobs: branch.jobs };

  for (const [name, child] of branch.branches) {
    const inner = folderOf(child, path === "" ? name : `${path}/${name}`, name, names);

    if (!child.isKept && inner.folders.length === 0 && inner.jobs.length === 1) {
      folder.jobs.push(...inner.jobs);
    } else {
      folder.folders.push(inner);
    }
  }

  const [only] = folder.folders;
  if (only && folder.folders.length === 1 && folder.jobs.length === 0) {
    return { ...only, title: `${title}/${only.title}` };
  }

  folder.folders.sort((one, other) => folderOrder.compare(one.title, other.title));
  sortedByName(folder.jobs, names);
  return folder;
}

// The root itself is never shown.
export function foldersOf(jobs: Jobs): Folder {
  return folderOf(treeOf(jobs), "", "", jobs.names);
}
