// Rows only draw. The table hears their events, and finds the cell by its `data-` attributes.

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { jobAddress } from "../app/address";
import { counted, formatCount, Icon, StateIcon } from "../components";
import { CellMark } from "./cell_mark";
import { midnightOf, type Column } from "./columns";
import { describeCounts, statesIn, type Counts, type State } from "./counts";
import type { Row } from "./rows";
import { hasDate, heading, shareOf, type Position, type Selection } from "./selection";

export const rowHeight = 30;

export function cellId({ row, column }: Position): string {
  return `grid-cell-${row + 1}-${column + 1}`;
}

interface RowProps {
  columns: readonly Column[];
  wanted: readonly State[];
  selection: Selection | undefined;

  // The cursor is in this column, if it is in this row.
  cursor: number | undefined;
}

function cellAttributes(at: Position, cursor: number | undefined, kind: string) {
  return {
    id: cellId(at),
    class: cursor === at.column ? `${kind} has-cursor` : kind,
    "data-row": at.row,
    "data-column": at.column,
  };
}

// The table has the only tab stop, and the keyboard reaches all that is in it from there.
function RowBox({ share, label }: { share: ReturnType<typeof shareOf>; label: string }) {
  return (
    <span
      class={`grid-box is-${share}`}
      role="checkbox"
      aria-label={`Select ${label}`}
      aria-checked={share === "some" ? "mixed" : share === "all"}
    >
      {share !== "none" && <Icon name={share === "all" ? "check" : "minus"} />}
    </span>
  );
}

function RunsCell(props: {
  at: Position;
  cursor: number | undefined;
  wanted: readonly State[];
  subject: string;
  counts: Counts;
  isSelected: boolean;
  children?: ComponentChildren;
}) {
  const label = `${props.subject}: ${describeCounts(props.counts)}`;
  const isLeftOut = props.wanted.length > 0 && statesIn(props.counts, props.wanted).length === 0;

  return (
    <div
      {...cellAttributes(props.at, props.cursor, "grid-cell")}
      role={props.at.row === heading ? "columnheader" : "gridcell"}
      aria-selected={props.isSelected && !isLeftOut}
      aria-label={label}
      title={label}
    >
      {props.children}
      <CellMark counts={props.counts} wanted={props.wanted} />
    </div>
  );
}

function RowTitle({ row }: { row: Row }) {
  if (row.folder) {
    return (
      <span class="grid-folder" title={row.folder.path}>
        <Icon name={row.folder.isOpen ? "down" : "right"} />
        <bdi>{row.title}</bdi>
        <span class="muted small">{formatCount(row.jobs.length)}</span>
      </span>
    );
  }

  // At phone width a name has two lines, and breaks after an underscore.
  const words = row.title.replace(/_\{date\}$/, "").split(/(?<=_)/);

  return (
    <>
      <a
        href={jobAddress(row.title)}
        title={row.title}
        aria-label={row.title}
        tabIndex={-1}
        draggable={false}
      >
        <bdi>{words.flatMap((word, place) => [word, <wbr key={place} />])}</bdi>
      </a>
      {row.isPaused && <StateIcon state="paused" />}
    </>
  );
}

export function BodyRow(props: RowProps & { row: Row; index: number }) {
  const { row, index, columns, wanted, selection, cursor } = props;

  // Preact passes over what it has drawn before, so scrolling draws only the rows that come in.
  return useMemo(() => {
    const share = shareOf(selection, row.jobs);

    return (
      <div
        class="grid-row"
        role="row"
        aria-rowindex={index + 2}
        aria-level={row.depth + 1}
        aria-expanded={row.folder?.isOpen}
        style={{ top: `${index * rowHeight}px`, height: `${rowHeight}px` }}
      >
        <div
          {...cellAttributes({ row: index, column: heading }, cursor, "grid-name")}
          role="rowheader"
          style={{ "--depth": String(row.depth) }}
        >
          <RowBox share={share} label={row.title} />
          <RowTitle row={row} />
        </div>
        {columns.map((column, place) => (
          <RunsCell
            key={place}
            at={{ row: index, column: place }}
            cursor={cursor}
            wanted={wanted}
            subject={`${row.title} on ${column.date}`}
            counts={row.folder ? column.sumOf(row.jobs) : column.of(row.jobs[0] ?? 0)}
            isSelected={share === "all" && hasDate(selection, column.date)}
          />
        ))}
      </div>
    );
  }, [row, index, columns, wanted, selection, cursor]);
}

const weekdayFormat = new Intl.DateTimeFormat("en", { weekday: "short", timeZone: "UTC" });
const monthFormat = new Intl.DateTimeFormat("en", { month: "short", timeZone: "UTC" });

function DateTitle({ date, isFirst }: { date: string; isFirst: boolean }) {
  const midnight = midnightOf(date);
  const day = midnight.getUTCDate();

  return (
    <>
      <span class="muted">{weekdayFormat.format(midnight)}</span>
      <strong>{isFirst || day === 1 ? `${monthFormat.format(midnight)} ${day}` : day}</strong>
    </>
  );
}

export function HeadingRow(props: RowProps & { jobs: readonly number[] }) {
  const { jobs, columns, wanted, selection, cursor } = props;

  return useMemo(() => {
    const share = shareOf(selection, jobs);

    return (
      <div class="grid-row grid-heading" role="row" aria-rowindex={1}>
        <div
          {...cellAttributes({ row: heading, column: heading }, cursor, "grid-name")}
          role="columnheader"
        >
          <RowBox share={share} label="all" />
          <strong>{counted(jobs.length, "job")}</strong>
        </div>
        {columns.map((column, place) => (
          <RunsCell
            key={place}
            at={{ row: heading, column: place }}
            cursor={cursor}
            wanted={wanted}
            subject={column.date}
            counts={column.sumOf(jobs)}
            isSelected={share === "all" && hasDate(selection, column.date)}
          >
            <DateTitle date={column.date} isFirst={place === 0} />
          </RunsCell>
        ))}
      </div>
    );
  }, [jobs, columns, wanted, selection, cursor]);
}
