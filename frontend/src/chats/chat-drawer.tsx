import type { ReactNode } from "react";
import { Modal } from "../ui/modal";

export default function ChatDrawer(props: { onClose(): void; children: ReactNode }) {
  return <Modal title="Your chats" variant="drawer" {...props} />;
}
