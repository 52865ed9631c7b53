import { Check, Copy, X } from "lucide-react";
import { useEffect, useState } from "react";
import { copyText } from "../lib/clipboard";

const OUTCOMES = {
  idle: { Icon: Copy, message: "" },
  copied: { Icon: Check, message: "Copied" },
  failed: { Icon: X, message: "The browser refused to copy" },
};

export function CopyButton({ label, text }: { label: string; text: () => string }) {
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
      className="icon-button small"
      aria-label={label}
      title={message || label}
      onClick={async () => setOutcome((await copyText(text())) ? "copied" : "failed")}
    >
      <Icon />
      <span className="sr-only" aria-live="polite">
        {message}
      </span>
    </button>
  );
}
