import { UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { useMe } from "../api/queries";
import { ServerErrorPage, UnknownPage } from "../pages/error-pages";
import { SIGN_IN } from "../ui/error-callout";
import { Loading, MessagePage } from "../ui/message-page";

/** To any other user, there is no such page. */
export function OperatorsOnly({ children }: { children: ReactNode }) {
  const { data: me, error, refetch } = useMe();
  if (!me && error) return <ServerErrorPage error={error} onRetry={refetch} />;
  if (!me) return <Loading label="Loading the page" />;
  if (me.is_operator) return children;
  if (me.user) return <UnknownPage />;
  return (
    <MessagePage icon={UserRound} title="You are not signed in" actions={SIGN_IN}>
      Sign in to go on.
    </MessagePage>
  );
}
