import "./icon.css";

import { stateShapes } from "./state_shapes";

const ring = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Z";

const shapes = {
  check: stateShapes.succeeded,
  clock: stateShapes.late,
  close: stateShapes.failed,
  pause: stateShapes.paused,
  play: stateShapes.running,
  skip: stateShapes.skipped,

  alert: "M8 2.2 14.3 13.3H1.7ZM8 6.5v3M8 11.4v.01",
  bell: "M3 11.5c1-1 1.2-2.5 1.2-5a3.8 3.8 0 0 1 7.6 0c0 2.5.2 4 1.2 5ZM6.8 14h2.4",
  calendar: "M2.5 3.5h11v10h-11ZM2.5 7h11M5.5 2v3M10.5 2v3",
  copy: "M5.5 5.5h8v8h-8ZM2.5 10.5v-8h8",
  down: "M4 6l4 4 4-4",
  download: "M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  graph: "M2 2.5h4v4H2ZM2 9.5h4v4H2ZM10 6h4v4h-4ZM6 4.5 10 8l-4 3.5",
  grid: "M2.5 2.5h4v4h-4ZM9.5 2.5h4v4h-4ZM2.5 9.5h4v4h-4ZM9.5 9.5h4v4h-4Z",
  inbox: "M2 9l2-5.5h8L14 9v4H2ZM2 9h3.5l1 1.5h3l1-1.5H14",
  info: `${ring}M8 7.5V11M8 5.2v.01`,
  left: "M10 4 6 8l4 4",
  minus: "M3 8h10",
  moon: "M13.5 9.5a5.7 5.7 0 1 1-7-7 5 5 0 0 0 7 7Z",
  refresh: "M13 9a5.1 5.1 0 1 1-1.2-4.4L13.3 6M13.5 2.5v3.7H9.8",
  right: "M6 4l4 4-4 4",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.5 10.5l3 3",
  stop: "M4 4h8v8H4Z",
  sun: "M8 5.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4ZM8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  up: "M4 10l4-4 4 4",
  user: "M8 2.5a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4ZM3 13.7c.5-4.4 9.5-4.4 10 0",
};

export type IconName = keyof typeof shapes;

/** An icon is decoration: the words beside it, or its button's label, say the same. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={shapes[name]} />
    </svg>
  );
}
