import { useCallback, useSyncExternalStore } from "react";

/** The style sheets use the same two widths. */
export const PHONE = "(width < 45rem)";
export const WIDE = "(width >= 80rem)";

export function useMedia(query: string): boolean {
  const subscribe = useCallback(
    (listener: () => void) => {
      const media = matchMedia(query);
      media.addEventListener("change", listener);
      return () => media.removeEventListener("change", listener);
    },
    [query],
  );
  return useSyncExternalStore(subscribe, () => matchMedia(query).matches);
}
