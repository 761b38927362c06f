import { useMemo } from "preact/hooks";

import { Observable, useObservable } from "./observable";

type QueryValue = string | number | boolean | null | undefined;
export type Query = Record<string, QueryValue | readonly QueryValue[]>;

export interface Place {
  path: string;
  search: string;
  /** "history" is the browser's Back or Forward. */
  reachedBy: "load" | "link" | "history";
}

function here(reachedBy: Place["reachedBy"]): Place {
  return { path: location.pathname, search: location.search, reachedBy };
}

export const place = new Observable(here("load"));

/** Adds a query to a path. Empty values are left out, and an array repeats its name. */
export function address(path: string, query: Query = {}, base = ""): string {
  const parameters = new URLSearchParams(base);

  for (const [name, values] of Object.entries(query)) {
    parameters.delete(name);
    for (const value of [values].flat()) {
      if (value != null && value !== "") {
        parameters.append(name, String(value));
      }
    }
  }

  return parameters.size > 0 ? `${path}?${parameters}` : path;
}

/** The date tells runs apart where several dates have the same id. */
export function runAddress(id: string, date?: string | null): string {
  return address(`/runs/${encodeURIComponent(id)}`, {
    date: date && !id.includes(date) ? date : undefined,
  });
}

export function jobAddress(name: string): string {
  return `/jobs/${encodeURIComponent(name)}`;
}

export function navigate(url: string, { replace = false } = {}): void {
  const target = new URL(url, location.href);

  if (replace || target.href === location.href) {
    history.replaceState(null, "", target);
  } else {
    history.pushState(null, "", target);
  }

  if (target.pathname !== place.value.path) {
    scrollTo(0, 0);
  }
  place.value = here("link");
}

function setQuery(changes: Query, { push = false } = {}): void {
  navigate(address(location.pathname, changes, location.search), { replace: !push });
}

/** Gives the address's query, and a function that changes some of its parameters. */
export function useQuery(): [URLSearchParams, typeof setQuery] {
  const { search } = useObservable(place);
  return [useMemo(() => new URLSearchParams(search), [search]), setQuery];
}

function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  const href = link?.getAttribute("href") ?? "";

  const leadsToView = /^(\?|\/(?!\/|api\/))/.test(href) && !link?.matches("[target], [download]");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;

  if (leadsToView && !opensElsewhere && !event.defaultPrevented) {
    event.preventDefault();
    navigate(href);
  }
}

/** From now on, links to views and the browser's history change the view without a reload. */
export function followAddress(): void {
  addEventListener("click", followLink);
  addEventListener("popstate", () => (place.value = here("history")));
}
