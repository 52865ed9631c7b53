import { useQuery } from "@tanstack/react-query";
import { Link2Off } from "lucide-react";
import { Link } from "wouter";
import { anonymousApi, dataOf } from "../api/client";
import { isRefusal } from "../api/errors";
import { formatDate } from "../lib/format";
import { ServerErrorPage } from "../pages/error-pages";
import { ThemePicker } from "../shell/theme";
import { Thread } from "../thread/thread";
import { Loading, MessagePage } from "../ui/message-page";
import "./share-page.css";

/** It looks the same to everyone, and tells the server nothing of who is reading. */
export default function SharePage({ token }: { token: string }) {
  return (
    <div className="shell">
      {/* Our server puts this in the page too. A separate host serves one file for all pages. */}
      <meta name="robots" content="noindex, nofollow" />
      <header className="top-bar">
        <Link to="/" className="wordmark">
          AI RoundTable
        </Link>
        <ThemePicker />
        <Link to="/" className="button">
          Ask your own
        </Link>
      </header>
      <main>
        <Snapshot token={token} />
      </main>
    </div>
  );
}

function Snapshot({ token }: { token: string }) {
  const {
    data: chat,
    error,
    refetch,
  } = useQuery({
    queryKey: ["share", token],
    queryFn: () =>
      dataOf(anonymousApi.GET("/api/v1/shares/{token}", { params: { path: { token } } })),
    // An update must not change the page under its reader.
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  // Only for the models' names. Without them, their IDs are shown.
  const { data: list } = useQuery({
    queryKey: ["model-names"],
    queryFn: () =>
      dataOf(anonymousApi.GET("/api/v1/models", { params: { query: { download: false } } })),
    staleTime: Number.POSITIVE_INFINITY,
    refetchInterval: false,
  });

  if (isRefusal(error)) return <Unavailable />;
  if (!chat && error) return <ServerErrorPage error={error} onRetry={refetch} />;
  if (!chat) return <Loading label="Loading the shared chat" />;
  return (
    <>
      <title>{`${chat.title} · AI RoundTable`}</title>
      <div className="share-heading">
        <div className="column">
          {/* Most titles are the first question, which is set large just below. */}
          <h1 className={chat.title === chat.runs[0]?.question ? "sr-only" : "truncate"} dir="auto">
            {chat.title}
          </h1>
          <p className="hint">A read-only copy, shared on {formatDate(chat.shared_at)}</p>
        </div>
      </div>
      <Thread runs={chat.runs} models={list?.models} opensAt="first" />
    </>
  );
}

function Unavailable() {
  const home = (
    <Link to="/" className="button primary">
      Start a new chat
    </Link>
  );
  return (
    <MessagePage icon={Link2Off} title="This shared chat is unavailable" actions={home}>
      Its owner has revoked the link or deleted the chat, or the address is incomplete.
    </MessagePage>
  );
}
