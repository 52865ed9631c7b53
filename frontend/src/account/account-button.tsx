import { Settings, UserRound } from "lucide-react";
import { Link } from "wouter";
import { useMe } from "../api/queries";
import { openSignIn, useSignedIn } from "../auth/session";
import { Panel } from "../ui/panel";
import { SignOut } from "./sign-out";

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
      <AccountSummary />
    </Panel>
  ) : (
    <button type="button" className="button" onClick={openSignIn}>
      Sign in
    </button>
  );
}

function AccountSummary() {
  const email = useMe().data?.user?.email;
  return (
    <>
      {email && <p className="hint">{email}</p>}
      <Link to="/account" className="button">
        <Settings /> Manage account
      </Link>
      <SignOut />
    </>
  );
}
