// Send and Stop never share a place, so a second press on one cannot land on the other.
import { ArrowUp, LoaderCircle, PenLine, Square } from "lucide-react";

const NAMES = {
  idle: "Send",
  working: "Wait for the council to finish",
  asking: "Answer or skip the council's questions first",
  approving: "Answer the change that waits for you first",
  paused: "Add to the steering note",
};

interface SendProps {
  ready: boolean;
  sending: boolean;
  council: keyof typeof NAMES;
}

export function SendButton({ ready, sending, council }: SendProps) {
  const Icon = council === "paused" ? PenLine : ArrowUp;
  return (
    <button
      type="submit"
      className="button primary composer-send"
      aria-label={NAMES[council]}
      title={NAMES[council]}
      aria-disabled={!ready}
    >
      {sending ? <LoaderCircle className="spin" /> : <Icon />}
    </button>
  );
}

export function StopButton({ busy, onStop }: { busy: boolean; onStop(): void }) {
  return (
    <button
      type="button"
      className="button composer-stop"
      aria-disabled={busy}
      onClick={() => busy || onStop()}
    >
      {busy ? <LoaderCircle className="spin" /> : <Square />} Stop
    </button>
  );
}
