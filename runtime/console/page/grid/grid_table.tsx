// Only the rows that are in sight exist in the document.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { State } from "./counts";
import { BodyRow, cellId, HeadingRow, rowHeight } from "./grid_rows";
import { heading, type Position } from "./selection";
import { useCursor, type CursorProps } from "./use_cursor";

const spareRows = 5;

// The headings stay in place and cover what scrolls beneath them, which the browser does not heed.
function reveal(table: HTMLElement, at: Position): void {
  const corner = table.querySelector(`#${cellId({ row: heading, column: heading })}`);
  const date = table.querySelector<HTMLElement>(`#${cellId({ row: heading, column: at.column })}`);
  if (!corner || !date) {
    return;
  }

  if (at.row !== heading) {
    const top = at.row * rowHeight;
    const least = top + rowHeight + corner.clientHeight + 1 - table.clientHeight;
    table.scrollTop = Math.min(top, Math.max(table.scrollTop, least));
  }

  const least = date.offsetLeft + date.offsetWidth - table.clientWidth;
  const most = at.column === heading ? 0 : date.offsetLeft - corner.clientWidth;
  table.scrollLeft = Math.min(most, Math.max(table.scrollLeft, least));
}

// A row keeps its elements while it is in sight. After a jump, other rows take all of them over,
// which costs far less than making new ones.
function useFirstKey(first: number, count: number): number {
  const last = useRef({ first, key: 0 });
  const step = first - last.current.first;

  last.current = { first, key: last.current.key + (Math.abs(step) < count / 2 ? step : 0) };
  return last.current.key;
}

export function GridTable(props: CursorProps & { wanted: readonly State[] }) {
  const { sheet, selection, wanted } = props;
  const { rows, columns, jobs } = sheet;

  const table = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const [rowsInSight, setRowsInSight] = useState(0);

  useLayoutEffect(() => {
    const measure = () => setRowsInSight(Math.ceil((table.current?.clientHeight ?? 0) / rowHeight));
    const observer = new ResizeObserver(measure);

    if (table.current) {
      observer.observe(table.current);
    }
    return () => observer.disconnect();
  }, []);

  const { cursor, handlers } = useCursor(props, Math.max(1, rowsInSight - 3), (at) => {
    if (table.current) {
      reveal(table.current, at);
    }
  });

  // Where the dates do not all fit, the latest are in sight.
  useLayoutEffect(() => {
    table.current?.scrollTo({ left: table.current.scrollWidth });
  }, [columns.length]);

  const first = Math.max(0, Math.min(topRow, rows.length - rowsInSight) - spareRows);
  const drawn = rows.slice(first, first + rowsInSight + 2 * spareRows);
  const firstKey = useFirstKey(first, drawn.length);

  const common = (row: number) => ({
    columns,
    wanted,
    selection,
    cursor: cursor.row === row ? cursor.column : undefined,
  });

  return (
    <div
      ref={table}
      class="grid-table"
      role="treegrid"
      aria-label="Jobs by dates"
      aria-multiselectable
      aria-rowcount={rows.length + 1}
      aria-activedescendant={cellId(cursor)}
      tabIndex={0}
      style={{ "--columns": String(columns.length) }}
      onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / rowHeight))}
      {...handlers}
    >
      <HeadingRow jobs={jobs} {...common(heading)} />
      <div class="grid-body" role="rowgroup" style={{ height: `${rows.length * rowHeight}px` }}>
        {drawn.map((row, offset) => (
          <BodyRow
            key={firstKey + offset}
            row={row}
            index={first + offset}
            {...common(first + offset)}
          />
        ))}
      </div>
    </div>
  );
}
