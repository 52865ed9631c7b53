import { useMutation } from "@tanstack/react-query";
import { Download, LoaderCircle, UserRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMe } from "../api/queries";
import { openSignIn, useSignedIn } from "../auth/session";
import { count, formatNumber } from "../lib/format";
import { ConfirmDialog } from "../ui/confirm-dialog";
import { ErrorCallout } from "../ui/error-callout";
import { MessagePage } from "../ui/message-page";
import { deleteAccount, downloadData, signOutEverywhere } from "./actions";
import { ApiTokens } from "./api-tokens";
import "./account-page.css";

export default function AccountPage() {
  const signedIn = useSignedIn();
  const me = useMe().data;
  if (!signedIn) return <NoAccount />;

  return (
    <div className="account">
      <title>Account · AI RoundTable</title>
      <div className="column">
        <h1>Account</h1>
        <p className="account-who">
          {me?.user?.email ? `Signed in as ${me.user.email}.` : "Signed in."}
          {me &&
            me.quota.limit !== null &&
            ` ${formatNumber(me.quota.used)} of today's ${count(me.quota.limit, "hit")} used.`}
        </p>
        <section className="account-section">
          <h2>API tokens</h2>
          <p>A token lets a program act as you until you revoke it.</p>
          <ApiTokens />
        </section>
        <DownloadData />
        <SignOutEverywhere />
        <DeleteAccount />
      </div>
    </div>
  );
}

function Setting(props: { title: string; about: string; children: ReactNode }) {
  return (
    <section className="account-section account-setting">
      <div className="account-about">
        <h2>{props.title}</h2>
        <p>{props.about}</p>
      </div>
      {props.children}
    </section>
  );
}

function DownloadData() {
  const download = useMutation({ mutationFn: downloadData });
  return (
    <Setting title="Your data" about="All your chats and shared copies, in one JSON file.">
      <button
        type="button"
        className="button"
        aria-disabled={download.isPending}
        onClick={() => download.isPending || download.mutate()}
      >
        {download.isPending ? <LoaderCircle className="spin" /> : <Download />} Download my data
      </button>
      {download.error && <ErrorCallout error={download.error} />}
    </Setting>
  );
}

function SignOutEverywhere() {
  const [asking, setAsking] = useState(false);
  return (
    <Setting title="Other browsers" about="For when you have left yourself signed in somewhere.">
      <button type="button" className="button" onClick={() => setAsking(true)}>
        Sign out everywhere
      </button>
      {asking && (
        <ConfirmDialog
          title="Sign out everywhere?"
          verb="Sign out everywhere"
          onConfirm={signOutEverywhere}
          onClose={() => setAsking(false)}
        >
          Every browser is signed out, and this one too. API tokens keep working.
        </ConfirmDialog>
      )}
    </Setting>
  );
}

function DeleteAccount() {
  const [asking, setAsking] = useState(false);
  return (
    <Setting title="Leaving" about="Delete this account with its chats, share links and tokens.">
      <button type="button" className="button danger" onClick={() => setAsking(true)}>
        Delete account
      </button>
      {asking && (
        <ConfirmDialog
          title="Delete your account?"
          verb="Delete for good"
          phrase="delete my account"
          onConfirm={deleteAccount}
          onClose={() => setAsking(false)}
        >
          All your chats are deleted, and your share links and tokens stop working. This cannot be
          undone, so download your data first if you want to keep it.
        </ConfirmDialog>
      )}
    </Setting>
  );
}

function NoAccount() {
  const signIn = (
    <button type="button" className="button primary" onClick={openSignIn}>
      Sign in
    </button>
  );
  return (
    <MessagePage icon={UserRound} title="You are not signed in" actions={signIn}>
      Sign in to manage your API tokens and your data.
    </MessagePage>
  );
}
