import "./dialog.css";

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

import { Button } from "./button";

interface Props {
  title: string;
  onClose: () => void;
  footer?: ComponentChildren;
  wide?: boolean;
  /** A click beside a dialog closes it, if nothing is lost by that. */
  casual?: boolean;
  children: ComponentChildren;
}

/** The dialog is modal while it is mounted. It starts at its `autofocus` element, if it has one. */
export function Dialog({ title, onClose, footer, wide, casual, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();

    // Closing it before it is removed gives the focus back to where it came from.
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={element}
      class={wide ? "dialog dialog-wide" : "dialog"}
      aria-labelledby={titleId}
      closedby={casual ? "any" : undefined}
      onClose={() => element.current && onClose()}
    >
      <div class="dialog-head">
        <h2 id={titleId}>{title}</h2>
        <Button kind="quiet" small icon="close" aria-label="Close" onClick={onClose} />
      </div>
      <div class="dialog-body stack">{children}</div>
      {footer && <div class="dialog-foot row">{footer}</div>}
    </dialog>
  );
}
