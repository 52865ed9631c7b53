import { UserRound } from "lucide-react";
import { lazy } from "react";
import { openSignIn, useSignedIn } from "../auth/session";
import { OnDemand } from "../ui/on-demand";
import { Panel } from "../ui/panel";

const AccountMenu = lazy(() => import("./account-menu"));

export function AccountButton() {
  const signedIn = useSignedIn();
  return signedIn ? (
    <Panel
      title="Account"
      align="end"
      trigger={
        <button type="button" className="icon-button" aria-label="Account">
          <UserRound />
        </button>
      }
    >
      <OnDemand>
        <AccountMenu />
      </OnDemand>
    </Panel>
  ) : (
    <button type="button" className="button" onClick={openSignIn}>
      Sign in
    </button>
  );
}
