import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { jobAddress, navigate, runAddress, useQuery } from "../app/address";
import { get, type Schemas } from "../app/api";
import { usePoll } from "../app/poll";
import { Button, Empty, Loaded, Notice, Page } from "../components";
import { columnsOf, sumOver, type Column } from "./columns";
import { totalOf } from "./counts";
import { foldersOf, projectTitles } from "./folders";
import { GridTable } from "./grid_table";
import { areFoldersOpen, jobsFound, jobsInStates, listedJobs, rowsOf } from "./rows";
import { heading, rangeOf, type Position, type Selection } from "./selection";
import { GridHelp, queryOfCell, SelectionPanel } from "./selection_panel";
import { noFilters, settingsOf, type Filters, type Settings } from "./settings";
import { DateControls, JobControls, StateChips } from "./toolbar";
import "./grid.css";

interface GridProps {
  jobs: Schemas["GridJobs"];
  cells: Schemas["GridCells"];
  settings: Settings;
}

function useSheet({ jobs, cells, settings }: GridProps) {
  const root = useMemo(() => foldersOf(jobs), [jobs]);
  const columns = useMemo(() => columnsOf(cells), [cells]);

  return useMemo(() => {
    const { filters } = settings;
    const scope = columns.filter(({ date }) => filters.date === "" || date === filters.date);

    const listed = listedJobs(jobs, columns);
    const found = jobsFound(jobs, listed, filters);
    const shown = jobsInStates(jobs, found, scope, filters);
    const paused = new Set(jobs.paused);

    return {
      sheet: { rows: rowsOf(jobs, root, shown, settings), columns, jobs: shown, scope },
      listed,

      // The totals do not depend on the filters that they switch.
      totals: sumOver(scope, found),
      paused: found.filter((job) => paused.has(job)).length,
    };
  }, [jobs, root, columns, settings]);
}

// Nothing stays selected that other filters or dates have taken out of sight.
function useSelection(filters: Filters, columns: readonly Column[]) {
  const view = JSON.stringify([filters, columns.map((column) => column.date)]);
  const [selection, setSelection] = useState<Selection>();

  useLayoutEffect(() => setSelection(undefined), [view]);
  return [selection, setSelection] as const;
}

function NoRunsNotice({ cells }: Pick<GridProps, "cells">) {
  const [, setQuery] = useQuery();

  if (cells.last_date === null) {
    return <Notice tone="info">No runs are registered. Select jobs and dates to backfill.</Notice>;
  }
  return (
    <Notice tone="info">
      These dates have no runs. The store&apos;s are from {cells.first_date} to {cells.last_date}.{" "}
      <Button small onClick={() => setQuery({ until: undefined, date: undefined })}>
        Show the latest
      </Button>
    </Notice>
  );
}

// The panes take the rest of the window's height.
function noteTop(panes: HTMLElement | null): void {
  panes?.style.setProperty("--top", `${panes.offsetTop}px`);
}

function Grid(props: GridProps) {
  const { jobs, cells, settings } = props;
  const { filters } = settings;

  const [, setQuery] = useQuery();
  const { sheet, listed, totals, paused } = useSheet(props);
  const [selection, setSelection] = useSelection(filters, sheet.columns);
  const areOpen = areFoldersOpen(settings, sheet.jobs.length);

  const toggleFolder = (path: string) => {
    const paths = areOpen ? settings.closed : settings.opened;
    const toggled = paths.includes(path) ? paths.filter((one) => one !== path) : [...paths, path];
    setQuery(areOpen ? { closed: toggled } : { open: toggled });
  };

  // The panel lists the runs of a cell that has several, and says so if they cannot be read.
  const openCell = async (job: string, date: string) => {
    const answer = await get("/runs", queryOfCell(job, date)).catch(() => undefined);
    const [run, other] = answer?.runs ?? [];
    if (run && !other) {
      navigate(runAddress(run.id, run.date));
    }
  };

  const open = (at: Position) => {
    const row = sheet.rows[at.row];
    const column = sheet.columns[at.column];

    if (row?.folder) {
      toggleFolder(row.folder.path);
    } else if (row && at.column === heading) {
      navigate(jobAddress(row.title));
    } else {
      setSelection(rangeOf(sheet, at, at));
      if (row && column) {
        void openCell(row.title, column.date);
      }
    }
  };

  if (jobs.names.length === 0) {
    return (
      <Empty title="The store has no jobs yet.">
        They appear here once <code>pwc-run tick</code> or <code>pwc-run register</code> has read a
        plan.
      </Empty>
    );
  }

  return (
    <div class="grid-view">
      <div class="toolbar">
        <JobControls settings={settings} projects={projectTitles(jobs)} areOpen={areOpen} />
        <DateControls settings={settings} cells={cells} />
      </div>
      <StateChips filters={filters} counts={totals} paused={paused} />
      {cells.cells.every((cell) => totalOf(cell) === 0) && <NoRunsNotice cells={cells} />}

      {sheet.jobs.length === 0 ? (
        <Empty title="No job fits these filters.">
          Try other dates, or{" "}
          <Button small onClick={() => setQuery(noFilters)}>
            Show all jobs
          </Button>
        </Empty>
      ) : (
        <div class="grid-panes" ref={(panes) => noteTop(panes)}>
          <GridTable
            sheet={sheet}
            wanted={filters.states}
            selection={selection}
            onSelect={setSelection}
            onOpen={open}
          />
          <aside class={selection ? "grid-panel" : "grid-panel is-idle"} aria-label="Selection">
            {selection ? (
              <SelectionPanel
                selection={selection}
                jobs={jobs}
                columns={sheet.columns}
                wanted={filters.states}
                hasAllJobs={listed.every((job) => selection.jobs.has(job))}
                onClear={() => setSelection(undefined)}
              />
            ) : (
              <GridHelp />
            )}
          </aside>
        </div>
      )}
    </div>
  );
}

export function GridView() {
  const [query] = useQuery();
  const settings = useMemo(() => settingsOf(query), [query]);

  const cells = usePoll("/grid/cells", { query: { days: settings.days, until: settings.until } });

  // The jobs are many, and are read again only when the cells are of another edition.
  const jobs = usePoll("/grid/jobs", {}, { every: false });
  useEffect(() => {
    if (jobs.data && cells.data && jobs.data.edition !== cells.data.edition) {
      jobs.refresh();
    }
    // eslint-disable-next-line react-hooks/exhaustive-deps -- Each pair of editions is one reason.
  }, [jobs.data?.edition, cells.data?.edition]);

  const zones = [...new Set(jobs.data?.projects.map((project) => project.zone))];

  return (
    <Page title="Grid" summary={zones.length > 0 && `Dates are in ${zones.join(" and ")}`} wide>
      <Loaded poll={cells} what="the grid">
        {(cellData) => (
          <Loaded poll={jobs} what="the grid">
            {(jobData) => <Grid jobs={jobData} cells={cellData} settings={settings} />}
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}
