// Unsaved text that the server has not confirmed, kept in the browser.

export interface Draft {
  text: string;
  /** The version of the file that it started from. */
  base: string | null;
}

let prefix = "";

/** Servers for other folders may have had the same port. */
export function keepDraftsFor(folder: string) {
  prefix = `draft:${folder}/`;
}

export function keepLocally(path: string, draft: Draft | null) {
  try {
    localStorage.setItem(prefix + path, JSON.stringify(draft));
  } catch {
    // It is too large, and an older draft must not win over the server's.
    forgetLocally(path);
  }
}

export function forgetLocally(path: string) {
  localStorage.removeItem(prefix + path);
}

/** A draft is missing where the edits have been undone. */
export function localDrafts(): [string, Draft | null][] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  return keys.map((key) => [key.slice(prefix.length), JSON.parse(localStorage.getItem(key) ?? "null") as Draft | null]);
}
