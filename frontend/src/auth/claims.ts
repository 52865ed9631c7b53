/** What a token says of itself. It is not verified, and is undefined for what is no JWT. */
export function claimsOf(token: string): { exp?: number } | undefined {
  try {
    const claims = token.split(".")[1] ?? "";
    return JSON.parse(atob(claims.replaceAll("-", "+").replaceAll("_", "/")));
  } catch {
    return undefined;
  }
}
