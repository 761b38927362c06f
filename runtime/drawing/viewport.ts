// Lets the user move and zoom a scene, by mouse, wheel or touch.

import type { Box, Size } from "./layout";

interface Point {
  x: number;
  y: number;
}

const margin = 36;
const leastDrag = 4;

// Below this scale, labels cannot be read.
const readableScale = 0.75;

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export class Viewport {
  /** The last press became a drag, and so is no click. */
  hasDragged = false;

  /** The user has moved the scene since it was last framed. */
  isMoved = false;

  private x = 0;
  private y = 0;
  private scale = 1;
  private readonly pointers = new Map<number, Point>();

  /** If the canvas `sharesWheel` with a page that scrolls, the wheel zooms only with Ctrl. */
  constructor(
    private readonly canvas: SVGSVGElement,
    private readonly scene: SVGElement,
    sharesWheel: boolean,
  ) {
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button === 0) {
        this.hasDragged &&= this.pointers.size > 0;
        this.pointers.set(event.pointerId, this.pointOf(event));
      }
    });
    canvas.addEventListener("pointermove", (event) => this.follow(event));

    for (const type of ["pointerup", "pointercancel", "pointerleave"] as const) {
      canvas.addEventListener(type, (event) => this.pointers.delete(event.pointerId));
    }

    const onWheel = (event: WheelEvent) => {
      if (!sharesWheel || event.ctrlKey || event.metaKey) {
        event.preventDefault();
        this.zoom(Math.exp(-event.deltaY / 500), this.pointOf(event));
      }
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
  }

  pan(right: number, down: number): void {
    this.isMoved = true;
    this.place(this.x + right, this.y + down, this.scale);
  }

  zoom(factor: number, around: Point = this.middle()): void {
    const scale = clamp(this.scale * factor, 0.05, 4);
    const change = scale / this.scale;

    this.isMoved = true;
    this.place(
      around.x - (around.x - this.x) * change,
      around.y - (around.y - this.y) * change,
      scale,
    );
  }

  /** Shows all of the scene, unless it could then not be read and there is a place to `start`. */
  frame(size: Size, start?: Point): void {
    const middle = this.middle();
    const fitting = Math.min(
      middle.x / (size.width / 2 + margin),
      middle.y / (size.height / 2 + margin / 2),
      1.15,
    );
    const scale = start ? Math.max(fitting, readableScale) : fitting;

    // The view is as near to the start as leaves no side of the canvas empty.
    const centre = (wanted: number, whole: number, half: number) => {
      const least = Math.min(half / scale - margin, whole / 2);
      return half - clamp(wanted, least, whole - least) * scale;
    };

    this.isMoved = false;
    if (scale > 0) {
      const { x, y } = start ?? { x: size.width / 2, y: size.height / 2 };
      this.place(centre(x, size.width, middle.x), centre(y, size.height, middle.y), scale);
    }
  }

  /** What was at one place of the scene is now at another, and is to stay put on the screen. */
  keepStill(before: Point, after: Point): void {
    this.place(
      this.x + (before.x - after.x) * this.scale,
      this.y + (before.y - after.y) * this.scale,
      this.scale,
    );
  }

  /** Moves no further than is needed to see the box. */
  reveal(box: Box): void {
    const middle = this.middle();
    const shift = (offset: number, place: number, size: number, half: number) => {
      const shown = offset + place * this.scale;
      const room = Math.min((size * this.scale) / 2 + 8, half);
      return clamp(shown, room, 2 * half - room) - shown;
    };

    this.place(
      this.x + shift(this.x, box.x, box.width, middle.x),
      this.y + shift(this.y, box.y, box.height, middle.y),
      this.scale,
    );
  }

  private place(x: number, y: number, scale: number): void {
    [this.x, this.y, this.scale] = [x, y, scale];
    this.scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  private middle(): Point {
    return { x: this.canvas.clientWidth / 2, y: this.canvas.clientHeight / 2 };
  }

  private pointOf(event: MouseEvent): Point {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** One pointer drags. Each of two moves the point between them half as far, and pinches. */
  private follow(event: PointerEvent): void {
    const before = this.pointers.get(event.pointerId);
    const after = this.pointOf(event);
    const distance = (one: Point, two: Point) => Math.hypot(one.x - two.x, one.y - two.y);

    if (!before || (!this.hasDragged && distance(before, after) <= leastDrag)) {
      return;
    }

    this.hasDragged = true;
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, after);

    const share = 1 / this.pointers.size;
    this.pan((after.x - before.x) * share, (after.y - before.y) * share);

    const other = [...this.pointers.values()].find((point) => point !== after);
    if (other) {
      const between = { x: (after.x + other.x) / 2, y: (after.y + other.y) / 2 };
      this.zoom(distance(after, other) / Math.max(distance(before, other), 1), between);
    }
  }
}
