/**
 * Moves the focus among a group's items for the arrow keys, Home and End. It gives the item that now
 * has the focus, or nothing for another key.
 */
export function moveFocus(
  event: KeyboardEvent & { currentTarget: HTMLElement },
  [back, forward]: [string, string],
): HTMLElement | undefined {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>("button:enabled")];
  const index = items.findIndex((item) => item === document.activeElement);
  const target = { [back]: index - 1, [forward]: index + 1, Home: 0, End: -1 }[event.key];

  if (target === undefined) {
    return undefined;
  }

  const item = items.at(target % items.length);
  event.preventDefault();
  item?.focus();
  return item;
}
