/** Hands a file to the browser's downloads. */
export function download(name: string, contents: Blob | string) {
  const url = URL.createObjectURL(typeof contents === "string" ? new Blob([contents]) : contents);
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
