/**
 * A visit to another site, which sends the browser back to `callback`. What it needs then is kept
 * in sessionStorage, so that only the tab that left can finish it.
 */
export function roundTrip(name: string, callback: string, defaultPage: string, doing: string) {
  const attemptKey = `roundtable:${name}-attempt`;
  const pageKey = `roundtable:${name}-page`;

  /** The page on which it began. After a refusal, that is where the first try began. */
  function page(): string {
    if (location.pathname !== callback) return location.pathname;
    return sessionStorage.getItem(pageKey) ?? defaultPage;
  }

  function leave({ url, attempt }: { url: string; attempt: string }): void {
    try {
      sessionStorage.setItem(attemptKey, attempt);
      sessionStorage.setItem(pageKey, page());
    } catch {
      throw new Error(`${doing} needs this site to store data. Allow that in your browser.`);
    }
    location.assign(url);
  }

  function takeAttempt(): string | null {
    const attempt = sessionStorage.getItem(attemptKey);
    sessionStorage.removeItem(attemptKey);
    return attempt;
  }

  return { page, leave, takeAttempt };
}
