// Draws a graph that the user can move, zoom, and choose from, by pointer or keyboard. Both
// `pwc graph`'s page and the console use it.

import "./drawing.css";

import { edgeKey, layOut, type Layout, outlineOf } from "./layout";
import type { Picture } from "./picture";
import { addEdge, addShape, fillNode, setAttributes } from "./shapes";
import { Viewport } from "./viewport";

export interface DrawingOptions {
  /** A screen reader calls the drawing this. */
  label: string;
  /** The wheel then zooms only with Ctrl, and one finger moves a level drawing only sideways. */
  isInScrollingPage?: boolean;
  onChoose: (key: string) => void;
  /** A double click opens a node, and so does Enter on the selected one. */
  onOpen?: (key: string) => void;
}

const zoomStep = 1.3;
const panStep = 80;

// In less than this width, a node and its neighbours do not fit side by side.
const narrowWidth = 520;

const arrows: Record<string, [right: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Drawing {
  private readonly edges: SVGGElement;
  private readonly nodes: SVGGElement;
  private readonly viewport: Viewport;
  private readonly resizes = new ResizeObserver(() => this.onResize());
  private readonly groups = new Map<string, SVGGElement>();

  private picture: Picture = { subject: Symbol(), nodes: [], edges: [] };
  private layout: Layout = layOut(this.picture, false);
  private outline = "";
  private isNarrow = false;

  /** Tab stops at this node alone, and the arrow keys lead to the others. */
  private current: string | undefined;

  /** The drawing fills the host, which must have a size of its own. */
  constructor(
    private readonly host: HTMLElement,
    private readonly options: DrawingOptions,
  ) {
    host.classList.add("drawing");
    host.classList.toggle("in-scrolling-page", options.isInScrollingPage ?? false);

    const canvas = addShape(host, "svg", { role: "group", "aria-label": options.label });
    const scene = addShape(canvas, "g", { class: "scene" });
    this.edges = addShape(scene, "g", { "aria-hidden": "true" });
    this.nodes = addShape(scene, "g");
    this.viewport = new Viewport(canvas, scene, options.isInScrollingPage ?? false);

    this.addControls();
    host.addEventListener("keydown", (event) => this.onKey(event));
    this.resizes.observe(host);
  }

  dispose(): void {
    this.resizes.disconnect();
  }

  draw(picture: Picture): void {
    const [before, layoutBefore] = [this.picture, this.layout];
    const isNewSubject = picture.subject !== before.subject;
    const isNewSelection = picture.selected !== before.selected;

    const outline = outlineOf(picture);
    const isNarrow = this.host.clientWidth < narrowWidth;
    if (outline !== this.outline || isNarrow !== this.isNarrow) {
      [this.outline, this.isNarrow, this.layout] = [outline, isNarrow, layOut(picture, isNarrow)];
      this.host.classList.toggle("upright", this.layout.isUpright);
    }

    this.picture = picture;
    if (isNewSubject || isNewSelection || !this.boxOf(this.current)) {
      this.current = this.startKey() ?? picture.nodes[0]?.key;
    }

    if (isNewSubject) {
      this.frame();
    } else if (this.layout !== layoutBefore) {
      this.keepView(layoutBefore);
    }

    const selected = this.boxOf(picture.selected);
    if (selected && isNewSelection) {
      this.viewport.reveal(selected);
    }

    this.drawEdges();
    this.drawNodes();
  }

  private onResize(): void {
    const isNarrow = this.host.clientWidth < narrowWidth;

    if (isNarrow !== this.isNarrow) {
      this.viewport.isMoved = false;
      this.draw(this.picture);
    } else if (!this.viewport.isMoved) {
      this.frame();
    }
  }

  private boxOf(key: string | undefined, layout = this.layout) {
    return key === undefined ? undefined : layout.boxes.get(key);
  }

  private startKey(): string | undefined {
    return [this.picture.selected, this.picture.start].find((key) => this.boxOf(key));
  }

  private frame(): void {
    this.viewport.frame(this.layout, this.boxOf(this.startKey()));
  }

  private fit(): void {
    this.viewport.frame(this.layout);
    this.viewport.isMoved = true;
  }

  private keepView(layoutBefore: Layout): void {
    const [before, after] = [this.boxOf(this.current, layoutBefore), this.boxOf(this.current)];

    if (this.viewport.isMoved && before && after) {
      this.viewport.keepStill(before, after);
    } else {
      this.frame();
    }
  }

  private drawEdges(): void {
    const { edges, selected } = this.picture;
    const isNear = ({ from, to }: { from: string; to: string }) => [from, to].includes(selected!);

    // The selected node's edges lie on top of those that run along with them.
    this.edges.replaceChildren();
    for (const edge of [...edges.filter((each) => !isNear(each)), ...edges.filter(isNear)]) {
      addEdge(this.edges, edge, this.layout.routes.get(edgeKey(edge))!, isNear(edge) ? "near" : "");
    }
  }

  /** A node keeps its element, and so the keyboard's focus. */
  private drawNodes(): void {
    const hadFocus = this.nodes.contains(document.activeElement);

    for (const [key, group] of this.groups) {
      if (!this.boxOf(key)) {
        group.remove();
        this.groups.delete(key);
      }
    }

    for (const node of this.picture.nodes) {
      const group = this.groups.get(node.key) ?? this.addNode(node.key);
      const box = this.boxOf(node.key)!;
      const isSelected = node.key === this.picture.selected;

      fillNode(group, node, box, this.layout.isUpright);
      setAttributes(group, {
        class: `node ${isSelected ? "selected" : ""} ${node.classes ?? ""}`,
        transform: `translate(${box.x} ${box.y})`,
        tabindex: node.key === this.current ? 0 : -1,
        "aria-pressed": String(isSelected),
      });
    }

    if (hadFocus && !this.nodes.contains(document.activeElement)) {
      this.focusOn(this.current);
    }
  }

  private addNode(key: string): SVGGElement {
    const group = addShape(this.nodes, "g", { role: "button" });
    this.groups.set(key, group);

    group.addEventListener("click", () => this.viewport.hasDragged || this.options.onChoose(key));
    group.addEventListener("dblclick", () => this.options.onOpen?.(key));

    // A click gives the focus too, and must not move the node from under the pointer.
    group.addEventListener("keyup", (event) => event.key === "Tab" && this.focusOn(key));
    group.addEventListener("keydown", (event) => this.onNodeKey(event, key));
    return group;
  }

  private focusOn(key: string | undefined): void {
    const box = this.boxOf(key);
    if (!box) {
      return;
    }

    this.current = key;
    for (const [each, group] of this.groups) {
      group.setAttribute("tabindex", each === key ? "0" : "-1");
    }
    this.groups.get(key!)?.focus({ preventScroll: true });
    this.viewport.reveal(box);
  }

  /** The keys along the edges follow one if they can, and the others stay in the column or row. */
  private nextTo(key: string, right: number, down: number): string | undefined {
    const here = this.boxOf(key)!;
    const linked = new Set(
      this.picture.edges.flatMap(({ from, to }) => (from === key ? to : to === key ? from : [])),
    );

    const isAlong = this.layout.isUpright ? down !== 0 : right !== 0;

    const ahead = [...this.layout.boxes]
      .map(([other, { x, y }]) => ({ other, x: Math.round(x - here.x), y: Math.round(y - here.y) }))
      .filter(({ x, y }) => x * right + y * down > 0 && (isAlong || x * y === 0))
      .sort((one, two) => Math.hypot(one.x, one.y) - Math.hypot(two.x, two.y));

    return (ahead.find(({ other }) => linked.has(other)) ?? ahead[0])?.other;
  }

  private onNodeKey(event: KeyboardEvent, key: string): void {
    const arrow = arrows[event.key];
    if (event.shiftKey || hasCommandKey(event)) {
      return;
    }

    if (arrow) {
      this.focusOn(this.nextTo(key, ...arrow));
    } else if (event.key === "Enter" && key === this.picture.selected) {
      this.options.onOpen?.(key);
    } else if (event.key === "Enter" || event.key === " ") {
      this.options.onChoose(key);
    } else {
      return;
    }
    event.preventDefault();
  }

  private onKey(event: KeyboardEvent): void {
    const arrow = arrows[event.key];
    if (event.defaultPrevented || hasCommandKey(event)) {
      return;
    }

    if (arrow) {
      this.viewport.pan(-arrow[0] * panStep, -arrow[1] * panStep);
    } else if (event.key === "+" || event.key === "=") {
      this.viewport.zoom(zoomStep);
    } else if (event.key === "-") {
      this.viewport.zoom(1 / zoomStep);
    } else if (event.key === "0") {
      this.fit();
    } else {
      return;
    }
    event.preventDefault();
  }

  private addControls(): void {
    const controls = this.host.appendChild(document.createElement("div"));
    controls.className = "drawing-controls";

    const add = (text: string, name: string, key: string, act: () => void) => {
      const button = controls.appendChild(document.createElement("button"));
      setAttributes(button, { type: "button", "aria-label": name, title: `${name} (${key})` });
      button.textContent = text;
      button.addEventListener("click", act);
    };

    add("−", "Zoom out", "-", () => this.viewport.zoom(1 / zoomStep));
    add("+", "Zoom in", "+", () => this.viewport.zoom(zoomStep));
    add("Fit", "Fit", "0", () => this.fit());
  }
}

/** Such a key is the browser's, as Alt with an arrow is. */
function hasCommandKey(event: KeyboardEvent): boolean {
  return event.ctrlKey || event.metaKey || event.altKey;
}
