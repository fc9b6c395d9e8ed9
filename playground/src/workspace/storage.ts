// The browser's storage, which may be full or turned off. It is written at once, so that nothing
// waits to be saved when the page closes.
const PREFIX = "spellwire:";

function attempt<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

export function recall(key: string): unknown {
  return attempt(() => JSON.parse(localStorage.getItem(PREFIX + key) ?? ""));
}

/** Whether it was stored. */
export function remember(key: string, value: unknown): boolean {
  const store = () => {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  };
  return attempt(store) ?? false;
}

export function forget(key: string): void {
  attempt(() => localStorage.removeItem(PREFIX + key));
}

export function keysFrom(start: string): string[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys.filter((it) => it.startsWith(PREFIX + start)).map((it) => it.slice(PREFIX.length));
}
