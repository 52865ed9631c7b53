import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, dataOf } from "../api/client";
import { keys } from "../api/queries";
import type { Attachment } from "../api/types";
import { ErrorCallout } from "../ui/error-callout";
import { Loading } from "../ui/message-page";
import { Stepper } from "./stepper";

interface Props {
  chatId: string;
  attachment: Attachment;
}

export function PagePictures({ chatId, attachment, first }: Props & { first: number }) {
  const { pictures } = attachment;
  const [index, setIndex] = useState(first);
  return (
    <div className="exact-text file-pane">
      <div className="exact-text-bar">
        <h3 className="eyebrow">For seats that can see</h3>
        <Stepper noun="Picture" index={index} total={pictures.length} onChange={setIndex} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <figure key={index} className="file-scroller" tabIndex={0}>
        <figcaption className="hint">
          Picture of <bdi>{pictures[index]}</bdi>
        </figcaption>
        <FileImage chatId={chatId} attachment={attachment} number={index + 1} />
      </figure>
    </div>
  );
}

/** One of a document's pictures or, without a `number`, the image that the file is. */
export function FileImage({ chatId, attachment, number }: Props & { number?: number }) {
  const { data, error } = useQuery({
    queryKey: [...keys.attachment(attachment.id), "image", number],
    queryFn: ({ signal }) => fetchImage(chatId, attachment.id, number, signal),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  if (error) return <ErrorCallout error={error} />;
  if (!data) return <Loading label="Loading the picture" />;
  const shown = [attachment.name, number && attachment.pictures[number - 1]].filter(Boolean);
  return <img src={data} alt={`${shown.join(", ")}, as the models get it`} />;
}

/** As a `data:` address: an `img` cannot send the token, and the CSP allows no `blob:`. */
async function fetchImage(
  chat_id: string,
  attachment_id: string,
  number: number | undefined,
  signal: AbortSignal,
) {
  const image = await dataOf(
    number
      ? api.GET("/api/v1/chats/{chat_id}/attachments/{attachment_id}/pictures/{number}", {
          params: { path: { chat_id, attachment_id, number } },
          parseAs: "blob",
          signal,
        })
      : api.GET("/api/v1/chats/{chat_id}/attachments/{attachment_id}/image", {
          params: { path: { chat_id, attachment_id } },
          parseAs: "blob",
          signal,
        }),
  );
  return new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(image);
  });
}
