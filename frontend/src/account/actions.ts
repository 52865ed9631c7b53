import { api, dataOf } from "../api/client";
import { endSession } from "../auth/session";

/** The browser reads the file after the click returns, and does not say when it is done. */
const DOWNLOAD_MS = 60_000;

export async function signOutEverywhere(): Promise<void> {
  await api.POST("/api/v1/auth/logout-everywhere");
  endSession();
}

export async function deleteAccount(): Promise<void> {
  await api.DELETE("/api/v1/me");
  endSession();
}

/** A plain link could carry the token only in its URL. */
export async function downloadData(): Promise<void> {
  const href = URL.createObjectURL(await dataOf(api.GET("/api/v1/me/export", { parseAs: "blob" })));
  Object.assign(document.createElement("a"), { href, download: "roundtable-account.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
