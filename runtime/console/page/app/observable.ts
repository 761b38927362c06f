import { useLayoutEffect, useReducer } from "preact/hooks";

/** A value that the whole page shares. */
export class Observable<T> {
  private readonly listeners = new Set<() => void>();

  constructor(private current: T) {}

  get value(): T {
    return this.current;
  }

  set value(value: T) {
    if (value !== this.current) {
      this.current = value;
      [...this.listeners].forEach((listener) => listener());
    }
  }

  /** The result ends the subscription. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

/** Gives the value, and renders the component again when it changes. */
export function useObservable<T>(observable: Observable<T>): T {
  const [, render] = useReducer<number, void>((count) => count + 1, 0);
  const { value } = observable;

  useLayoutEffect(() => {
    // A child's effect may have changed it since this component was rendered.
    if (observable.value !== value) {
      render();
    }
    return observable.subscribe(render);
  }, [observable, value, render]);

  return value;
}

/** Makes a value that outlives the page, and that all tabs of this console share. */
export function stored<T extends string>(name: string, initial: NoInfer<T>): Observable<T> {
  const key = `pwc.${name}`;
  const read = () => (localStorage.getItem(key) as T | null) ?? initial;
  const observable = new Observable(read());

  observable.subscribe(() => {
    if (observable.value === initial) {
      localStorage.removeItem(key);
    } else {
      localStorage.setItem(key, observable.value);
    }
  });
  addEventListener("storage", () => (observable.value = read()));

  return observable;
}
