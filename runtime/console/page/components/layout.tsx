import "./layout.css";

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

import { place } from "../app/address";
import { formatCount } from "./words";

interface PageProps {
  title: string;
  /** This says what the title names, as "Run" does. */
  kind?: ComponentChildren;
  badge?: ComponentChildren;
  summary?: ComponentChildren;
  actions?: ComponentChildren;
  /** A wide page takes the whole window. */
  wide?: boolean;
  children?: ComponentChildren;
}

/** This is the root of every view. */
export function Page({ title, kind, badge, summary, actions, wide, children }: PageProps) {
  const heading = useRef<HTMLHeadingElement>(null);

  useLayoutEffect(() => {
    document.title = `${title} · pwc`;
  }, [title]);

  // A screen reader then says where the link has led, and Tab goes on from there.
  useLayoutEffect(() => {
    if (place.value.reachedBy !== "load") {
      heading.current?.focus({ preventScroll: true });
    }
  }, []);

  return (
    <div class={wide ? "page page-wide" : "page"}>
      <div class="page-head">
        <div class="page-titles">
          {kind && <div class="muted small">{kind}</div>}
          <div class="row">
            <h1 ref={heading} tabIndex={-1}>
              {title}
            </h1>
            {badge}
          </div>
          {summary && <div class="muted">{summary}</div>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

interface SectionProps {
  title: string;
  count?: number;
  hint?: ComponentChildren;
  actions?: ComponentChildren;
  tone?: "bad" | "warn";
  /** The content of a flush section, such as a table, reaches its edges. */
  flush?: boolean;
  id?: string;
  children?: ComponentChildren;
}

export function Section({ title, count, hint, actions, tone, flush, id, children }: SectionProps) {
  const titleId = useId();

  return (
    <section id={id} class="section" aria-labelledby={titleId}>
      <div class="section-head">
        <h2 id={titleId}>{title}</h2>
        {count !== undefined && (
          <span class={`tag tone-${tone ?? "plain"}`}>{formatCount(count)}</span>
        )}
        {hint && <span class="muted small">{hint}</span>}
        {actions && <div class="section-actions row">{actions}</div>}
      </div>
      <div class={flush ? "section-flush" : "section-body stack"}>{children}</div>
    </section>
  );
}

/** A fact without a value is left out. */
export function Facts({ items }: { items: readonly (readonly [string, ComponentChildren])[] }) {
  const known = items.filter(([, value]) => value != null && value !== false && value !== "");

  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
