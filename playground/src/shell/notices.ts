// The line that tells how something went.
import { signal } from "@preact/signals";

const SHOWN_MS = 5000;

export const notice = signal<{ text: string; isError: boolean } | undefined>(undefined);

export function tell(text: string): void {
  const told = { text, isError: false };
  notice.value = told;
  setTimeout(() => {
    if (notice.value === told) notice.value = undefined;
  }, SHOWN_MS);
}

/** It stays until it is closed. */
export function warn(error: unknown): void {
  notice.value = { text: messageOf(error), isError: true };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
