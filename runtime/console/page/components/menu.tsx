import "./menu.css";

import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";

import { moveFocus } from "./arrow_keys";
import { Button, type ButtonProps } from "./button";
import { Icon } from "./icon";

export interface MenuItem {
  title: string;
  onSelect: () => void;
  danger?: boolean;
  disabled?: boolean;
  /** An item that has this is one of several choices. */
  checked?: boolean;
}

interface Props extends Pick<ButtonProps, "kind" | "icon" | "small" | "aria-label"> {
  label: ComponentChildren;
  items: readonly MenuItem[];
}

const gap = 4;

/** Puts the list below its button, or above it where the window ends. */
function placeList(list: HTMLElement, button: DOMRect): void {
  const { clientWidth, clientHeight } = document.documentElement;
  const { offsetWidth: width, offsetHeight: height } = list;

  const left = button.left + width + gap < clientWidth ? button.left : button.right - width;
  const fitsBelow = button.bottom + gap + height < clientHeight;
  const top = fitsBelow ? button.bottom + gap : button.top - gap - height;

  list.style.left = `${scrollX + Math.max(left, gap)}px`;
  list.style.top = `${scrollY + Math.max(top, gap)}px`;
}

export function Menu({ label, items, ...button }: Props) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);

  function onToggle({ newState }: ToggleEvent) {
    const opener = list.current?.previousElementSibling;

    setOpen(newState === "open");
    if (newState === "open" && list.current && opener) {
      placeList(list.current, opener.getBoundingClientRect());
      list.current.querySelector<HTMLElement>("button:enabled")?.focus();
    }
  }

  const close = () => list.current?.hidePopover();

  return (
    <>
      <Button {...button} popovertarget={id} aria-haspopup="menu" aria-expanded={isOpen}>
        {label}
        <Icon name="down" />
      </Button>
      <div
        ref={list}
        id={id}
        class="menu"
        role="menu"
        popover="auto"
        data-placed={isOpen}
        onToggle={onToggle}
        onKeyDown={(event) =>
          event.key === "Tab" ? close() : moveFocus(event, ["ArrowUp", "ArrowDown"])
        }
      >
        {items.map((item) => (
          <button
            key={item.title}
            type="button"
            role={item.checked === undefined ? "menuitem" : "menuitemradio"}
            class={item.danger ? "menu-danger" : undefined}
            aria-checked={item.checked}
            disabled={item.disabled}
            onClick={() => {
              close();
              item.onSelect();
            }}
          >
            {item.title}
            {item.checked && <Icon name="check" />}
          </button>
        ))}
      </div>
    </>
  );
}
