import "./table.css";

import type { ComponentChildren } from "preact";

import { useQuery } from "../app/address";
import { Button } from "./button";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  numeric?: boolean;
  /** The column takes the room that the others leave. */
  grow?: boolean;
  nowrap?: boolean;
  /** Only a screen reader gives the title, as befits a column of buttons. */
  hideTitle?: boolean;
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  rowKey: (row: Row, index: number) => string | number;
  columns: readonly Column<Row>[];
}

function classOf<Row>({ numeric, grow, nowrap, hideTitle }: Column<Row>): string {
  return [(numeric || hideTitle) && "table-numeric", grow && "table-grow", nowrap && "table-nowrap"]
    .filter(Boolean)
    .join(" ");
}

/** In a narrow window each row is a card, headed by its first cell. */
export function Table<Row>({ label, rows, rowKey, columns }: Props<Row>) {
  return (
    <table class="table" aria-label={label}>
      <thead>
        <tr>
          {columns.map((column, index) => (
            <th key={index} scope="col" class={classOf(column)}>
              <span class={column.hideTitle ? "visually-hidden" : undefined}>{column.title}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, rowIndex) => (
          <tr key={rowKey(row, rowIndex)}>
            {columns.map((column, index) => (
              <td
                key={index}
                class={classOf(column)}
                data-title={column.hideTitle || index === 0 ? undefined : column.title}
              >
                {column.cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The cursor is in the address, under `name`, so Back goes to the page before. */
export function Pager({ next, name = "cursor" }: { next?: string | null; name?: string }) {
  const [query, setQuery] = useQuery();
  const isFirst = !query.has(name);

  if (isFirst && !next) {
    return null;
  }

  const turnTo = (cursor: typeof next) => (event: MouseEvent) => {
    setQuery({ [name]: cursor }, { push: true });
    (event.target as Element).closest("section, main")?.scrollIntoView();
  };

  return (
    <div class="pager row">
      <Button small disabled={isFirst} onClick={turnTo(null)}>
        First page
      </Button>
      <Button small disabled={!next} onClick={turnTo(next)}>
        Next page
      </Button>
    </div>
  );
}

interface PageButtonsProps {
  /** These have led to the present page, whose own is the last. */
  cursors: readonly string[];
  next: string | null | undefined;
  isLoading: boolean;
  onChange: (cursors: string[]) => void;
}

/** These turn the pages of a list that has no address of its own. */
export function PageButtons({ cursors, next, isLoading, onChange }: PageButtonsProps) {
  if (cursors.length === 0 && !next) {
    return null;
  }

  return (
    <div class="row">
      <Button small disabled={cursors.length === 0} onClick={() => onChange(cursors.slice(0, -1))}>
        Previous page
      </Button>
      <Button small disabled={!next} busy={isLoading} onClick={() => onChange([...cursors, next!])}>
        Next page
      </Button>
    </div>
  );
}
