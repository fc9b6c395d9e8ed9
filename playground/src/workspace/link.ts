// A project in a link. It comes after the `#`, which a browser sends to no server.
import { gunzipSync, gzipSync, strFromU8, strToU8 } from "fflate";
import { tell, warn } from "../shell/notices";
import { adopt, current } from "./projects";
import { asWork, MAX_BYTES, type Work } from "./work";

const MARK = "#rules=";
/** Browsers refuse a longer address. */
const MAX_LINK_LENGTH = 1_000_000;

function pack({ title, files, open, hero }: Work): string {
  const bytes = gzipSync(strToU8(JSON.stringify({ title, files, open, hero })), { mtime: 0 });
  return btoa(strFromU8(bytes, true)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function unpack(text: string): Work | undefined {
  try {
    const bytes = strToU8(atob(text.replaceAll("-", "+").replaceAll("_", "/")), true);
    const json = gunzipSync(bytes, { out: new Uint8Array(2 * MAX_BYTES) });
    return asWork(JSON.parse(strFromU8(json)));
  } catch {
    return undefined;
  }
}

export async function share(): Promise<void> {
  const link = new URL(MARK + pack(current.value), location.href).href;
  if (link.length > MAX_LINK_LENGTH) {
    throw new Error("These files are too large for a link. Download them instead.");
  }
  try {
    await navigator.clipboard.writeText(link);
    tell("The link is copied. It holds these files, as they are now.");
  } catch {
    prompt("Copy this link. It holds these files, as they are now.", link);
  }
}

function openLink(): void {
  if (!location.hash.startsWith(MARK)) return;
  const work = unpack(location.hash.slice(MARK.length));
  // Or a reload would open the link again, in place of the edits made since.
  history.replaceState(null, "", location.pathname + location.search);
  if (work) adopt(work);
  else warn("This link is damaged, or was cut short. Ask for it again.");
}

export function followLinks(): void {
  openLink();
  addEventListener("hashchange", openLink);
}
