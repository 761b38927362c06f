// A picture says what to draw, but not where. All of its texts are shown as text.

export interface PictureNode {
  /** A node keeps its key from one picture to the next. */
  key: string;
  label: string;
  /** This is a second line, in smaller type. */
  detail?: string;
  /** This is the tooltip, and what a screen reader says. */
  title: string;
  isRound?: boolean;
  /** The path is in a box of 16 by 16, and is stroked before the label. */
  mark?: string;
  classes?: string;
  /** So many of its neighbours are not in the picture. */
  hiddenUpstream?: number;
  hiddenDownstream?: number;
}

/** No two edges have the same `from` and `to`. */
export interface PictureEdge {
  from: string;
  to: string;
  label?: string;
  title?: string;
  classes?: string;
}

export interface Picture {
  /** While this stays the same, so does the part of the picture that the user sees. */
  subject: unknown;
  nodes: PictureNode[];
  edges: PictureEdge[];
  selected?: string;
  /** A picture that is too large to read opens at the selected node, or else at this one. */
  start?: string;
}
