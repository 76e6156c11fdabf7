// What the page remembers. A browser may refuse storage, and the page then remembers nothing.

export interface Memory<Value> {
  get(): Value | undefined;
  set(value: Value | undefined): void;
}

function unlessRefused<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** It lasts as long as the tab is open. */
export function tabMemory<Value>(key: string): Memory<Value> {
  return {
    get: () => unlessRefused(() => JSON.parse(sessionStorage.getItem(key) ?? "") as Value),
    set: (value) =>
      unlessRefused(() =>
        value === undefined
          ? sessionStorage.removeItem(key)
          : sessionStorage.setItem(key, JSON.stringify(value)),
      ),
  };
}

const nameKey = "busbar.name";

/** Only the name is kept for the next visit. */
export function lastName(): string | undefined {
  return unlessRefused(() => localStorage.getItem(nameKey)) ?? undefined;
}

export function rememberName(name: string): void {
  unlessRefused(() => localStorage.setItem(nameKey, name));
}
