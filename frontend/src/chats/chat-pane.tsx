import { lazy, useState } from "react";
import { OnDemand } from "../ui/on-demand";
import { ChatList, type Narrowing } from "./chat-list";

const ChatDrawer = lazy(() => import("./chat-drawer"));

interface Props {
  sidebar: boolean;
  drawer: boolean;
  onClose(): void;
}

/** Holds the search and the filters, so that they are still there when the drawer opens again. */
export function ChatPane({ sidebar, drawer, onClose }: Props) {
  const [narrowing, onNarrow] = useState<Narrowing>({ typed: "", filters: {} });
  const list = <ChatList {...narrowing} onNarrow={onNarrow} onChoose={onClose} />;
  if (sidebar) return list;
  return <OnDemand>{drawer && <ChatDrawer onClose={onClose}>{list}</ChatDrawer>}</OnDemand>;
}
