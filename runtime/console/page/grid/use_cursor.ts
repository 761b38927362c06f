// The keyboard and the pointer move one cursor through the table, and select as in a spreadsheet.

import { useRef, useState } from "preact/hooks";
import {
  heading,
  rangeOf,
  withRowToggled,
  type Position,
  type Selection,
  type Sheet,
} from "./selection";

export interface CursorProps {
  sheet: Sheet;
  selection: Selection | undefined;
  onSelect: (selection: Selection | undefined) => void;

  // This opens a run or a job, or opens or closes a folder.
  onOpen: (at: Position) => void;
}

function positionOf(event: Event): Position | undefined {
  const cell = event.target instanceof Element && event.target.closest<HTMLElement>("[data-row]");
  return cell ? { row: Number(cell.dataset.row), column: Number(cell.dataset.column) } : undefined;
}

function isOn(event: Event, selector: string): boolean {
  return event.target instanceof Element && event.target.closest(selector) !== null;
}

function movedBy(event: KeyboardEvent, from: Position, rowsPerPage: number): Position | undefined {
  const { row, column } = from;
  const isFar = event.ctrlKey || event.metaKey;

  const moves: Record<string, Position | undefined> = {
    ArrowUp: { row: row - 1, column },
    ArrowDown: { row: row + 1, column },
    ArrowLeft: { row, column: column - 1 },
    ArrowRight: { row, column: column + 1 },
    PageUp: { row: row - rowsPerPage, column },
    PageDown: { row: row + rowsPerPage, column },
    Home: isFar ? { row: 0, column } : { row, column: heading },
    End: isFar ? { row: Infinity, column } : { row, column: Infinity },
  };
  return event.altKey ? undefined : moves[event.key];
}

export function useCursor(props: CursorProps, rowsPerPage: number, reveal: (at: Position) => void) {
  const { sheet, selection, onSelect, onOpen } = props;

  const within = ({ row, column }: Position): Position => ({
    row: Math.max(heading, Math.min(row, sheet.rows.length - 1)),
    column: Math.max(heading, Math.min(column, sheet.columns.length - 1)),
  });

  // It begins on the latest date, and stays within the table as rows come and go.
  const [wanted, setWanted] = useState<Position>({ row: 0, column: Infinity });
  const cursor = within(wanted);

  // A range reaches from the anchor to the cursor.
  const anchor = useRef(wanted);
  const isDragging = useRef(false);

  const moveTo = (to: Position, extendsRange: boolean) => {
    setWanted(to);
    if (extendsRange) {
      onSelect(rangeOf(sheet, within(anchor.current), to));
    } else {
      anchor.current = to;
    }
  };

  const select = (at: Position, togglesRow: boolean) => {
    onSelect(togglesRow ? withRowToggled(sheet, selection, at) : rangeOf(sheet, at, at));
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const hasControl = event.ctrlKey || event.metaKey;
    const to = movedBy(event, cursor, rowsPerPage);

    if (to) {
      moveTo(within(to), event.shiftKey);
      reveal(within(to));
    } else if (event.key === " ") {
      select(cursor, hasControl || cursor.column === heading);
    } else if (event.key === "Enter") {
      onOpen(cursor);
    } else if (event.key === "a" && hasControl) {
      select({ row: heading, column: heading }, false);
    } else if (event.key === "Escape" && selection) {
      onSelect(undefined);
    } else {
      return;
    }
    event.preventDefault();
  };

  // A finger that scrolls gives no such event, and one that taps does.
  const onMouseDown = (event: MouseEvent) => {
    const at = positionOf(event);
    if (!at || event.button !== 0 || isOn(event, "a")) {
      return;
    }

    moveTo(at, event.shiftKey);
    if (event.shiftKey) {
      return;
    }

    const togglesRow = event.ctrlKey || event.metaKey || isOn(event, ".grid-box");
    if (!togglesRow && at.column === heading && sheet.rows[at.row]?.folder) {
      onOpen(at);
    } else {
      select(at, togglesRow);
      isDragging.current = !togglesRow;
    }
  };

  const onMouseMove = (event: MouseEvent) => {
    const at = positionOf(event);
    isDragging.current &&= event.buttons === 1;

    if (at && isDragging.current && (at.row !== cursor.row || at.column !== cursor.column)) {
      moveTo(at, true);
    }
  };

  const onDblClick = (event: MouseEvent) => {
    const at = positionOf(event);
    if (at && at.column !== heading) {
      onOpen(at);
    }
  };

  return { cursor, handlers: { onKeyDown, onMouseDown, onMouseMove, onDblClick } };
}
