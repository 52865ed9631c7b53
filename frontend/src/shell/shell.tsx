import { PanelLeft, SquarePen, X } from "lucide-react";
import { Fragment, lazy, type ReactNode, Suspense, useCallback, useState } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { Link, useLocation } from "wouter";
import { AccountButton } from "../account/account-button";
import { PerUser } from "../auth/per-user";
import { useSessionUi, useSignedIn } from "../auth/session";
import { ChatPane } from "../chats/chat-pane";
import { chatIdIn } from "../chats/guest-chat";
import { ExportButton } from "../exports/export-button";
import { useMedia, WIDE } from "../lib/use-media";
import { CrashPage } from "../pages/error-pages";
import { ShareButton } from "../shares/share-button";
import { Callout } from "../ui/callout";
import { Loading } from "../ui/message-page";
import { OnDemand } from "../ui/on-demand";
import { ThemePicker } from "./theme";
import "./shell.css";

const SignInDialog = lazy(() => import("../auth/sign-in-dialog"));

export function Shell({ children }: { children: ReactNode }) {
  const [pathname] = useLocation();
  const signedIn = useSignedIn();
  const wide = useMedia(WIDE);
  const { signInOpen, expired } = useSessionUi();
  const [drawerOpen, setDrawerOpen] = useState(false);
  const closeDrawer = useCallback(() => setDrawerOpen(false), []);
  const sidebar = signedIn && wide;
  const chatId = chatIdIn(pathname);

  return (
    <div className="shell">
      <PerUser>
        <header className="top-bar">
          <a href="#main" className="button skip-link">
            Skip to the content
          </a>
          {signedIn && !wide && (
            <button
              type="button"
              className="icon-button"
              aria-label="Your chats"
              onClick={() => setDrawerOpen(true)}
            >
              <PanelLeft />
            </button>
          )}
          <Link to="/" className="wordmark">
            AI RoundTable
          </Link>
          {pathname !== "/" && !sidebar && (
            <Link to="/" className="button quiet bar-action" aria-label="New chat">
              <SquarePen /> <span>New chat</span>
            </Link>
          )}
          {chatId && (
            <Fragment key={chatId}>
              <ExportButton chatId={chatId} />
              <ShareButton chatId={chatId} />
            </Fragment>
          )}
          <ThemePicker />
          {/* The key closes its panel when a link in it is followed. */}
          <AccountButton key={pathname} />
        </header>
        {signedIn && <ChatPane sidebar={wide} drawer={drawerOpen} onClose={closeDrawer} />}
      </PerUser>
      <main id="main" tabIndex={-1}>
        {expired && <SignedOutNotice />}
        <ErrorBoundary FallbackComponent={CrashPage} resetKeys={[pathname]}>
          <Suspense fallback={<Loading label="Loading the page" />}>{children}</Suspense>
        </ErrorBoundary>
      </main>
      <OnDemand>{signInOpen && <SignInDialog />}</OnDemand>
    </div>
  );
}

function SignedOutNotice() {
  return (
    <div className="signed-out-notice">
      <Callout
        tone="warning"
        role="alert"
        title="You have been signed out."
        action={
          <button
            type="button"
            className="button quiet"
            onClick={() => useSessionUi.setState({ expired: false })}
          >
            <X /> Dismiss
          </button>
        }
      >
        Your sign-in has expired or was revoked, so your drafts and notes were removed from this
        browser. Sign in again to reach your saved chats.
      </Callout>
    </div>
  );
}
