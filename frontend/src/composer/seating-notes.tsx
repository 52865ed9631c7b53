import { LayoutTemplate, MessageCircle, X } from "lucide-react";
import { formatList } from "../lib/format";
import { Callout } from "../ui/callout";
import type { AskedSeat } from "./ask-seat";
import { chooseSeating } from "./choices";
import { type Seating, withoutRoles } from "./seating";

interface Props {
  seating: Seating;
  onChange(): void;
}

/** A template outlasts its question, so it has to stay in sight. */
export function TemplateTag({ seating: { council, template }, onChange }: Props) {
  if (!template) return null;
  return (
    <p className="composer-tag composer-template">
      <LayoutTemplate /> <span className="truncate">{template.name}</span>
      <button
        type="button"
        className="icon-button small"
        aria-label="Drop the template and its roles"
        title="Drop the template and its roles"
        onClick={() => {
          chooseSeating({ council: withoutRoles(council), template: undefined });
          onChange();
        }}
      >
        <X />
      </button>
    </p>
  );
}

/** Takes the seats' place while the question goes to one of them. */
export function AskedSeatTag(props: { asked: AskedSeat; name?: string; onDrop(): void }) {
  const { label, model, turn } = props.asked;
  return (
    <p className="composer-tag composer-asked" role="status">
      <MessageCircle />
      <span className="truncate">
        Asking {label} · {props.name ?? model}
      </span>
      {turn && <span> about {turn}</span>}
      <button
        type="button"
        className="icon-button small"
        aria-label="Ask the council instead"
        title="Ask the council instead"
        onClick={props.onDrop}
      >
        <X />
      </button>
    </p>
  );
}

export function GoneNotice({ seating, onChange }: Props) {
  if (seating.gone.length === 0) return null;
  const accept = (
    <button
      type="button"
      className="button"
      onClick={() => {
        chooseSeating(seating);
        onChange();
      }}
    >
      Keep this council
    </button>
  );
  return (
    <Callout tone="warning" role="status" title="Your council has changed." action={accept}>
      <span>Not on offer: {formatList(seating.gone)}.</span>
    </Callout>
  );
}
