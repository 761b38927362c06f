import "./graph.css";

import { useLayoutEffect, useRef } from "preact/hooks";

import { Drawing, type DrawingOptions } from "../../../drawing/drawing";
import type { Picture } from "../../../drawing/picture";

/** The label and `isInScrollingPage` are read once. */
export function Canvas({ picture, ...options }: DrawingOptions & { picture: Picture }) {
  const host = useRef<HTMLDivElement>(null);
  const drawing = useRef<Drawing>();
  const latest = useRef(options);
  latest.current = options;

  useLayoutEffect(() => {
    const made = new Drawing(host.current!, {
      ...latest.current,
      onChoose: (key) => latest.current.onChoose(key),
      onOpen: (key) => latest.current.onOpen?.(key),
    });
    drawing.current = made;
    return () => made.dispose();
  }, []);

  useLayoutEffect(() => drawing.current?.draw(picture), [picture]);

  return <div ref={host} class="graph-canvas" />;
}
