import "./styles/index.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { lazy, StrictMode, Suspense } from "react";
import { createRoot } from "react-dom/client";
import { ErrorBoundary } from "react-error-boundary";
import { Route, Switch } from "wouter";
import { keys, queryClient } from "./api/queries";
import { watchTrays } from "./attachments/tray";
import { PerUser } from "./auth/per-user";
import { watchSession } from "./auth/session";
import { ChatPage } from "./pages/chat-page";
import { CrashPage, UnknownPage } from "./pages/error-pages";
import { HomePage } from "./pages/home-page";
import { Shell } from "./shell/shell";
import { applyTheme } from "./shell/theme";

const AccountPage = lazy(() => import("./account/account-page"));
const CallbackPage = lazy(() => import("./auth/callback-page"));
const KeyExchangePage = lazy(() => import("./providers/key-exchange-page"));
const ProvidersPage = lazy(() => import("./providers/providers-page"));
const SharePage = lazy(() => import("./shares/share-page"));
const SignInPage = lazy(() => import("./auth/sign-in-page"));
const UsagePage = lazy(async () => ({ default: (await import("./usage/usage-page")).UsagePage }));

applyTheme();

// Nothing fetched for one person may be shown to the next.
watchSession({
  onArrival() {
    // A guest's models stay on the page until the user's, which may be more, have come.
    queryClient.resetQueries({
      predicate: ({ queryKey, state }) => queryKey[0] !== keys.models[0] || !state.data,
    });
    queryClient.invalidateQueries({ queryKey: keys.models });
  },
  onDeparture: () => queryClient.clear(),
});
watchTrays();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <ErrorBoundary FallbackComponent={CrashPage}>
      <QueryClientProvider client={queryClient}>
        <Switch>
          {/* Outside the shell, which would call the API as the signed-in user. */}
          <Route path="/share/:token">
            {({ token }) => (
              <Suspense>
                <SharePage key={token} token={token} />
              </Suspense>
            )}
          </Route>
          <Route>
            <Shell>
              <Switch>
                {/* These two must outlast the departure of the user whom they replace. */}
                <Route path="/signin" component={SignInPage} />
                <Route path="/signin/callback" component={CallbackPage} />
                <Route>
                  <PerUser>
                    <Switch>
                      <Route path="/" component={HomePage} />
                      <Route path="/chat/:chatId">
                        {({ chatId }) => <ChatPage key={chatId} chatId={chatId} />}
                      </Route>
                      <Route path="/account" component={AccountPage} />
                      <Route path="/usage" component={UsagePage} />
                      <Route path="/providers" component={ProvidersPage} />
                      <Route path="/providers/callback" component={KeyExchangePage} />
                      <Route component={UnknownPage} />
                    </Switch>
                  </PerUser>
                </Route>
              </Switch>
            </Shell>
          </Route>
        </Switch>
      </QueryClientProvider>
    </ErrorBoundary>
  </StrictMode>,
);
