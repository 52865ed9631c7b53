import { anonymousApi, dataOf } from "../api/client";
import type { Login } from "../api/types";
import { chatIdIn, claimChat, forgetOpenGuestChat } from "../chats/guest-chat";
import { beginSession } from "./session";

export function codeIn(link: string): string | undefined {
  return /#code=([^&\s]+)/.exec(link)?.[1];
}

/** Every way of signing in ends here. Returns whether `page` is a chat that the account now has. */
export async function enter(login: Login, page: string): Promise<boolean> {
  const chatId = chatIdIn(page);
  // A chat that cannot be claimed must not cost the sign-in. Its page offers to try again.
  const kept =
    chatId !== undefined && (await claimChat(chatId, login.token).then(Boolean, () => false));
  forgetOpenGuestChat();
  beginSession(login);
  return kept;
}

export async function signInWithCode(code: string, page: string): Promise<boolean> {
  const login = await dataOf(anonymousApi.POST("/api/v1/auth/link", { body: { code } }));
  return enter(login, page);
}

/** Takes a token or a whole sign-in link. A token is exchanged for a login, and never kept. */
export async function signInWithPasted(pasted: string, page: string): Promise<boolean> {
  const code = codeIn(pasted);
  if (code) return signInWithCode(code, page);

  const token = pasted.trim();
  if (!/^[\w.~+/=-]+$/.test(token)) {
    throw new Error("That is neither a token nor a sign-in link. Paste it with nothing around it.");
  }
  const login = await dataOf(anonymousApi.POST("/api/v1/auth/token", { body: { token } }));
  return enter(login, page);
}
