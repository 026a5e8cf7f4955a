import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the component tree, and redraws the components that use it. */
export class Signal<T> {
  #value: T;
  #listeners = new Set<() => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set value(next: T) {
    if (next === this.#value) return;
    this.#value = next;
    for (const listener of this.#listeners) listener();
  }

  /** Calls listener after each change, until the returned function is called. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useSignal<T>(signal: Signal<T>): T {
  const [, redraw] = useState(signal.value);
  useLayoutEffect(() => {
    redraw(signal.value);
    return signal.subscribe(() => redraw(signal.value));
  }, [signal]);
  return signal.value;
}
