import { api, dataOf } from "../api/client";
import { endSession } from "../auth/session";
import { saveFile } from "../lib/save-file";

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
  const file = await dataOf(api.GET("/api/v1/me/export", { parseAs: "blob" }));
  saveFile(file, "roundtable-account.json");
}
