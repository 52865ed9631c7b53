import { api, dataOf } from "../api/client";
import { beginSession } from "./session";

export function codeIn(link: string): string | undefined {
  return /#code=([^&\s]+)/.exec(link)?.[1];
}

export async function signInWithCode(code: string): Promise<void> {
  const login = await dataOf(api.POST("/api/v1/auth/link", { body: { code } }));
  beginSession(login.token);
}

/** Takes a token or a whole sign-in link. A token is kept only once the server accepts it. */
export async function signInWithPasted(pasted: string): Promise<void> {
  const code = codeIn(pasted);
  if (code) return signInWithCode(code);

  const token = pasted.trim();
  if (!/^[\w.~+/=-]+$/.test(token)) {
    throw new Error("That is neither a token nor a sign-in link. Paste it with nothing around it.");
  }
  await dataOf(api.GET("/api/v1/me", { headers: { Authorization: `Bearer ${token}` } }));
  beginSession(token);
}
