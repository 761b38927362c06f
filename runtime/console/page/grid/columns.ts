// The page holds every cell of the dates that it shows, so scrolling and filtering ask for nothing.

import type { Schemas } from "../app/api";
import { addCounts, type Counts } from "./counts";

export class Column {
  readonly date: string;

  // The first cell is the empty one, which a job has unless the answer says otherwise.
  private readonly cells: readonly Counts[];
  private readonly cellOfJob: Uint32Array;

  constructor(column: Schemas["GridCells"]["columns"][number], cells: readonly Counts[]) {
    this.date = column.date;
    this.cells = cells;
    this.cellOfJob = new Uint32Array(column.lengths.reduce((sum, length) => sum + length, 0));

    let job = 0;
    column.lengths.forEach((length, stretch) => {
      this.cellOfJob.fill((column.cells[stretch] ?? 0) + 1, job, job + length);
      job += length;
    });
  }

  of(job: number): Counts {
    return this.cells[this.cellOfJob[job] ?? 0] ?? {};
  }

  // Many jobs share a few cells, so each cell is added only once.
  sumOf(jobs: Iterable<number>, sum: Counts = {}): Counts {
    const times = new Uint32Array(this.cells.length);
    for (const job of jobs) {
      const cell = this.cellOfJob[job] ?? 0;
      times[cell] = (times[cell] ?? 0) + 1;
    }

    this.cells.forEach((cell, place) => {
      if (times[place]) {
        addCounts(sum, cell, times[place]);
      }
    });
    return sum;
  }

  // The result tells whether a job's cell passes the test, which is made once for each cell.
  tester(test: (counts: Counts) => boolean): (job: number) => boolean {
    const passes = this.cells.map(test);
    return (job) => passes[this.cellOfJob[job] ?? 0] ?? false;
  }
}

export function columnsOf(answer: Schemas["GridCells"]): Column[] {
  const cells = [{}, ...answer.cells];
  return answer.columns.map((column) => new Column(column, cells));
}

export function sumOver(columns: readonly Column[], jobs: Iterable<number>): Counts {
  return columns.reduce<Counts>((sum, column) => column.sumOf(jobs, sum), {});
}

// A date has no zone, so it is handled as its midnight in UTC.
export function midnightOf(date: string): Date {
  return new Date(`${date}T00:00:00Z`);
}
