import { useEffect, useReducer } from "preact/hooks";

// The header counts whole seconds and takes time to come, so a smaller difference means nothing.
const tolerance = 5000;

let serverAhead = 0;

/** Takes an answer's `Date`, so that a browser with a wrong clock still shows the right ages. */
export function setServerTime(date: string | null): void {
  const ahead = Date.parse(date ?? "") - Date.now();
  if (Math.abs(ahead - serverAhead) > tolerance) {
    serverAhead = Math.abs(ahead) > tolerance ? ahead : 0;
  }
}

/** Gives the server's present time in milliseconds. */
export function now(): number {
  return Date.now() + serverAhead;
}

/** Gives the present time, and renders the component again as it passes. */
export function useNow(every: number | false = 1000): number {
  const [, render] = useReducer<number, void>((count) => count + 1, 0);

  useEffect(() => {
    const timer = every ? setInterval(() => document.hidden || render(), every) : undefined;
    return () => clearInterval(timer);
  }, [every, render]);

  return now();
}
