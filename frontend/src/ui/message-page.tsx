import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { withCode } from "./callout";
import "./message-page.css";

interface Props {
  icon: LucideIcon;
  title: string;
  actions: ReactNode;
  children: string;
}

export function MessagePage({ icon: Icon, title, actions, children }: Props) {
  return (
    <div className="message-page">
      <title>{`${title} · AI RoundTable`}</title>
      <Icon />
      <h1>{title}</h1>
      <p>{withCode(children)}</p>
      <div className="message-page-actions">{actions}</div>
    </div>
  );
}

export function Loading({ label }: { label: string }) {
  return (
    <div className="message-page loading" role="status">
      <LoaderCircle className="spin" />
      <span className="sr-only">{label}</span>
    </div>
  );
}
