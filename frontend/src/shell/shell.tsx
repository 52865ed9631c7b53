import { PanelLeft, SquarePen, X } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { Link, useLocation } from "wouter";
import { Account } from "../auth/account";
import { useSessionUi, useSignedIn } from "../auth/session";
import { useMedia, WIDE } from "../lib/use-media";
import { CrashPage } from "../pages/error-pages";
import { Callout } from "../ui/callout";
import { OnDemand } from "../ui/on-demand";
import { ChatList } from "./chat-list";
import { ThemePicker } from "./theme";
import "./shell.css";

const SignInDialog = lazy(() => import("../auth/sign-in-dialog"));
const ChatDrawer = lazy(() => import("./chat-drawer"));

export function Shell({ children }: { children: ReactNode }) {
  const [pathname] = useLocation();
  const signedIn = useSignedIn();
  const wide = useMedia(WIDE);
  const { signInOpen, expired } = useSessionUi();
  const [drawerOpen, setDrawerOpen] = useState(false);

  return (
    <div className="shell">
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
        {pathname !== "/" && (
          <Link to="/" className="button quiet new-chat" aria-label="New chat">
            <SquarePen /> <span>New chat</span>
          </Link>
        )}
        <ThemePicker />
        <Account />
      </header>
      {signedIn && wide && <ChatList />}
      <main id="main" tabIndex={-1}>
        {expired && <SignedOutNotice />}
        <ErrorBoundary FallbackComponent={CrashPage} resetKeys={[pathname]}>
          {children}
        </ErrorBoundary>
      </main>
      <OnDemand>
        {signInOpen && <SignInDialog />}
        {drawerOpen && signedIn && !wide && <ChatDrawer onClose={() => setDrawerOpen(false)} />}
      </OnDemand>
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
        Your sign-in has expired or was revoked. Sign in again to reach your saved chats.
      </Callout>
    </div>
  );
}
