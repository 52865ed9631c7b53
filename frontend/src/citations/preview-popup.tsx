import { Tooltip } from "@base-ui/react/tooltip";
import { type RefObject, useEffect, useId } from "react";
import { Markdown } from "../markdown/markdown";
import { SeatName } from "../seats/seat-badge";
import { QuotedSource } from "../sources/quoted-source";
import { hidePreview, type Preview, showPreview } from "./preview-state";
import { quoteOf } from "./quote";
import type { TurnPassage } from "./record";

interface Props {
  preview: Preview;
  container: RefObject<HTMLElement | null>;
}

export default function PreviewPopup({ preview, container }: Props) {
  const { anchor, subject } = preview;
  const id = useId();

  useEffect(() => {
    anchor.setAttribute("aria-describedby", id);
    return () => anchor.removeAttribute("aria-describedby");
  }, [anchor, id]);

  return (
    <Tooltip.Root open onOpenChange={(open) => open || hidePreview()}>
      <Tooltip.Portal container={container}>
        <Tooltip.Positioner
          className="layer"
          anchor={anchor}
          positionMethod="fixed"
          // It must not cover the claim that it is to be compared with.
          side={anchor.closest(".finding-heading") ? "top" : "bottom"}
          sideOffset={8}
          collisionPadding={12}
        >
          <Tooltip.Popup
            id={id}
            role="tooltip"
            className="floating citation-preview"
            data-hue={"passage" in subject ? subject.passage.seat.hue : undefined}
            onPointerEnter={() => showPreview(preview)}
            onPointerLeave={() => hidePreview({ linger: true })}
          >
            {"passage" in subject ? <OfTurn {...subject} /> : <QuotedSource {...subject} />}
          </Tooltip.Popup>
        </Tooltip.Positioner>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}

function OfTurn({ passage, remark }: { passage: TurnPassage; remark: string | undefined }) {
  const { seat, stage, turn, id } = passage;
  return (
    <>
      <div className="citation-preview-source">
        <SeatName seat={seat} /> <span className="hint">{stage.title}</span>
      </div>
      <blockquote>
        <Markdown text={quoteOf(turn, id)} />
      </blockquote>
      {remark && <p className="hint">* {remark}</p>}
    </>
  );
}
