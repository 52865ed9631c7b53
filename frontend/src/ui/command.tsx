import { CopyButton } from "./copy-button";
import "./command.css";

/** A line for the reader's terminal. */
export function Command({ command }: { command: string }) {
  return (
    <div className="command">
      <code>{command}</code>
      <CopyButton label="Copy the command" text={() => command} />
    </div>
  );
}
