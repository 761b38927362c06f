import "./button.css";

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { Icon, type IconName } from "./icon";
import { toast } from "./toast";

export interface ButtonProps extends Omit<JSX.ButtonHTMLAttributes, "class"> {
  kind?: "plain" | "primary" | "danger" | "quiet";
  icon?: IconName;
  small?: boolean;
  /** A busy button does nothing, but unlike a disabled one it keeps the focus. */
  busy?: boolean;
  class?: string;
}

/** A button with an icon alone needs an `aria-label`, which is also its tooltip. */
export function Button(props: ButtonProps) {
  const { kind = "plain", icon, small, busy, class: extra, children, onClick, ...others } = props;
  const classes = ["button", `button-${kind}`, small && "button-small", !children && "button-icon"];

  return (
    <button
      type="button"
      class={[...classes, extra].filter(Boolean).join(" ")}
      title={children ? undefined : props["aria-label"]}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...others}
    >
      {busy ? <span class="spinner" /> : icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [isCopied, setCopied] = useState(false);

  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), 1500) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      toast("The browser does not let this page copy. Select the text instead.", "bad");
    }
  }

  return (
    <Button
      kind="quiet"
      small
      icon={isCopied ? "check" : "copy"}
      aria-label={isCopied ? "Copied" : label}
      onClick={copy}
    />
  );
}
