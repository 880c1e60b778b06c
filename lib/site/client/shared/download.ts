/** Delay before an object URL is revoked, so that the download has started. */
const REVOKE_DELAY_MS = 60_000;

export function startDownload(name: string, href: string): void {
  Object.assign(document.createElement("a"), { download: name, href }).click();
}

export function downloadBlob(name: string, blob: Blob): void {
  const url = URL.createObjectURL(blob);
  startDownload(name, url);
  setTimeout(() => URL.revokeObjectURL(url), REVOKE_DELAY_MS);
}
