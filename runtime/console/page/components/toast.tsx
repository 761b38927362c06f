import "./toast.css";

import { Observable, useObservable } from "../app/observable";
import { Icon } from "./icon";

interface Toast {
  id: number;
  text: string;
  tone: "good" | "bad";
}

const shownFor = 6000;
const mostShown = 4;

const toasts = new Observable<Toast[]>([]);
let lastId = 0;

function dismiss(id: number): void {
  toasts.value = toasts.value.filter((other) => other.id !== id);
}

/** Says how an action went. Bad news stays until it is dismissed. */
export function toast(text: string, tone: Toast["tone"] = "good"): void {
  const id = ++lastId;

  toasts.value = [...toasts.value, { id, text, tone }].slice(-mostShown);
  if (tone === "good") {
    setTimeout(() => dismiss(id), shownFor);
  }
}

export function Toasts() {
  return (
    <div class="toasts" role="status" aria-atomic="false">
      {useObservable(toasts).map(({ id, text, tone }) => (
        <div key={id} class={`toast tone-${tone}`}>
          <Icon name={tone === "good" ? "check" : "alert"} />
          <p>{text}</p>
          <button
            type="button"
            class="button button-quiet button-small button-icon"
            aria-label="Dismiss"
            onClick={() => dismiss(id)}
          >
            <Icon name="close" />
          </button>
        </div>
      ))}
    </div>
  );
}
