import { Fragment, type ReactNode } from "react";
import { useSessionUi } from "./session";

/** Starts its children afresh when a user is signed out, so that their state goes with the user. */
export function PerUser({ children }: { children: ReactNode }) {
  const departures = useSessionUi((session) => session.departures);
  return <Fragment key={departures}>{children}</Fragment>;
}
