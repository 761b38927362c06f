const circle = "M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3Z";
const bars = "M5.5 3.5v9M10.5 3.5v9";

/** Each is a path in a box of 16 by 16, to be stroked 2 wide with round ends and not filled. */
export const stateShapes = {
  waiting: circle,
  running: "M5 3.5v9L12.5 8Z",
  succeeded: "M3 8.5 6.5 12 13 4.5",
  failed: "M4 4l8 8M12 4l-8 8",
  suspended: bars,
  timedout: "M4 3h8L4 13h8Z",
  skipped: "M3.5 4l4 4-4 4M9 4l4 4-4 4",
  discarded: `${circle}M4.5 11.5l7-7`,
  late: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2ZM8 5.5V8l1.8 1.2",
  paused: bars,
  missing: "M5.5 5.5a2.5 2.5 0 1 1 3.8 2.1C8.5 8.2 8 8.5 8 9.5M8 13v.01",
};

export type ShownState = keyof typeof stateShapes;
