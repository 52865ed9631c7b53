import { Check, Copy, X } from "lucide-react";
import { useEffect, useState } from "react";
import { copyText } from "../lib/clipboard";

const OUTCOMES = {
  idle: { Icon: Copy, message: "" },
  copied: { Icon: Check, message: "Copied" },
  failed: { Icon: X, message: "The browser refused to copy" },
};

interface Props {
  label: string;
  text(): string;
  /** A full button that says "Copy", for where copying is the main thing to do. */
  worded?: boolean;
}

export function CopyButton({ label, text, worded }: Props) {
  const [outcome, setOutcome] = useState<keyof typeof OUTCOMES>("idle");
  const { Icon, message } = OUTCOMES[outcome];

  useEffect(() => {
    if (outcome === "idle") return;
    const timer = setTimeout(() => setOutcome("idle"), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);

  return (
    <button
      type="button"
      className={worded ? "button primary" : "icon-button small"}
      aria-label={label}
      title={message || label}
      onClick={async () => setOutcome((await copyText(text())) ? "copied" : "failed")}
    >
      <Icon />
      {worded && "Copy"}
      <span className="sr-only" aria-live="polite">
        {message}
      </span>
    </button>
  );
}
