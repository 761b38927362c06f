import { useLayoutEffect, useRef } from "preact/hooks";

import { Observable, stored } from "./observable";

export interface Shortcut {
  /** This is a key's name, or two with a space between, as in "g t". */
  keys: string;
  title: string;
  scope: "view" | "everywhere";
  act: () => void;
}

const secondKeyWithin = 1500;

export const shortcuts = new Observable<Shortcut[]>([]);

/** Speech input types letters by accident, so shortcuts can be turned off. */
export const shortcutChoice = stored<"on" | "off">("shortcuts", "on");

/** The shortcut works, and is on the help sheet, for as long as the component is mounted. */
export function useShortcut(
  keys: string,
  title: string,
  act: () => void,
  { enabled = true, scope = "view" }: { enabled?: boolean; scope?: Shortcut["scope"] } = {},
): void {
  const latest = useRef(act);
  latest.current = act;

  useLayoutEffect(() => {
    const shortcut = { keys, title, scope, act: () => latest.current() };
    if (enabled) {
      shortcuts.value = [...shortcuts.value, shortcut];
    }
    return () => {
      shortcuts.value = shortcuts.value.filter((other) => other !== shortcut);
    };
  }, [keys, title, scope, enabled]);
}

function isForShortcuts(event: KeyboardEvent): boolean {
  const fields = "input:not([type=checkbox], [type=radio]), textarea, select";
  const isTyping = event.target instanceof Element && event.target.matches(fields);

  // Some keyboards need AltGr for `/`, and Windows reports that as Ctrl and Alt.
  const isChord =
    (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");

  return (
    shortcutChoice.value === "on" &&
    !isTyping &&
    !isChord &&
    !event.defaultPrevented &&
    !document.querySelector(":modal, :popover-open")
  );
}

export function listenForShortcuts(): void {
  const find = (keys: string) => shortcuts.value.findLast((shortcut) => shortcut.keys === keys);
  let previous: KeyboardEvent | undefined;

  addEventListener("keydown", (event) => {
    if (!isForShortcuts(event)) {
      return;
    }

    const first =
      previous && event.timeStamp - previous.timeStamp < secondKeyWithin && previous.key;
    const shortcut = (first && find(`${first} ${event.key}`)) || find(event.key);
    previous = shortcut ? undefined : event;

    if (shortcut) {
      event.preventDefault();
      shortcut.act();
    }
  });
}
