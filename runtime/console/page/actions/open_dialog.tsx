// A dialog outlives the button that opened it, since a poll may take that button's row away.

import type { VNode } from "preact";
import { Fragment } from "preact";
import { useEffect } from "preact/hooks";

import { Observable, useObservable } from "../app/observable";

interface Opened {
  number: number;
  dialog: VNode;
  onDone: (() => void) | undefined;
}

export const opened = new Observable<Opened | undefined>(undefined);
let lastNumber = 0;

export function openDialog(dialog: VNode, onDone?: () => void): void {
  opened.value = { number: ++lastNumber, dialog, onDone };
}

export function closeDialog(): void {
  opened.value = undefined;
}

/** The page has this once. */
export function ActionDialog() {
  const current = useObservable(opened);

  useEffect(() => {
    addEventListener("popstate", closeDialog);
    return () => {
      removeEventListener("popstate", closeDialog);
      closeDialog();
    };
  }, []);

  return current ? <Fragment key={current.number}>{current.dialog}</Fragment> : null;
}
