import "./styles/index.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { ErrorBoundary } from "react-error-boundary";
import { Route, Switch } from "wouter";
import { keys, queryClient } from "./api/queries";
import { watchSession } from "./auth/session";
import { SignInPage } from "./auth/sign-in-page";
import { ChatPage } from "./pages/chat-page";
import { CrashPage, UnknownPage } from "./pages/error-pages";
import { HomePage } from "./pages/home-page";
import { Shell } from "./shell/shell";
import { applyTheme } from "./shell/theme";

applyTheme();

// Nothing fetched for one user may be shown to the next.
watchSession(() => {
  void queryClient.resetQueries({ predicate: ({ queryKey }) => queryKey[0] !== keys.models[0] });
});

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <ErrorBoundary FallbackComponent={CrashPage}>
      <QueryClientProvider client={queryClient}>
        <Shell>
          <Switch>
            <Route path="/" component={HomePage} />
            <Route path="/chat/:chatId">
              {({ chatId }) => <ChatPage key={chatId} chatId={chatId} />}
            </Route>
            <Route path="/signin" component={SignInPage} />
            <Route component={UnknownPage} />
          </Switch>
        </Shell>
      </QueryClientProvider>
    </ErrorBoundary>
  </StrictMode>,
);
