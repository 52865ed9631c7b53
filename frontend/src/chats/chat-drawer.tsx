import { Modal } from "../ui/modal";
import { ChatList } from "./chat-list";

export default function ChatDrawer({ onClose }: { onClose(): void }) {
  return (
    <Modal title="Your chats" variant="drawer" onClose={onClose}>
      <ChatList onChoose={onClose} />
    </Modal>
  );
}
