import { Tooltip } from "@base-ui/react/tooltip";
import { type RefObject, useEffect, useId } from "react";
import { excerpt } from "../markdown/excerpt";
import { Markdown } from "../markdown/markdown";
import { SeatName } from "../seats/seat-badge";
import { hidePreview, type Preview, showPreview } from "./preview-state";

interface Props {
  preview: Preview;
  container: RefObject<HTMLElement | null>;
}

export default function PreviewPopup({ preview, container }: Props) {
  const { anchor, source, remark } = preview;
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
          // Above, it would cover the claim that it is to be compared with.
          side="bottom"
          sideOffset={8}
          collisionPadding={12}
        >
          <Tooltip.Popup
            id={id}
            role="tooltip"
            className="floating citation-preview"
            data-hue={source.seat.hue}
            onPointerEnter={() => showPreview(preview)}
            onPointerLeave={() => hidePreview({ linger: true })}
          >
            <div className="citation-preview-source">
              <SeatName seat={source.seat} /> <span className="hint">{source.stage.title}</span>
            </div>
            <blockquote>
              <Markdown text={excerpt(source.turn.text, source.span, source.turn.cut_off)} />
            </blockquote>
            {remark && <p className="hint">* {remark}</p>}
          </Tooltip.Popup>
        </Tooltip.Positioner>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
