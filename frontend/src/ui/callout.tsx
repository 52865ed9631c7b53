import { CircleAlert, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import "./callout.css";

const ICONS = { neutral: Info, warning: TriangleAlert, danger: CircleAlert };

interface Props {
  tone?: keyof typeof ICONS;
  icon?: LucideIcon;
  role?: "alert" | "status";
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function Callout({ tone = "neutral", icon, role, title, children, action }: Props) {
  const Icon = icon ?? ICONS[tone];
  return (
    <div className="callout" data-tone={tone} role={role}>
      <Icon />
      <div className="callout-text">
        <p className="callout-title">{title}</p>
        {children && <p>{typeof children === "string" ? withCode(children) : children}</p>}
      </div>
      {action && <div className="callout-action">{action}</div>}
    </div>
  );
}

/** The server's remedies put commands and settings between backticks. */
export function withCode(text: string): ReactNode[] {
  return text.split(/`([^`]+)`/).map((piece, index) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: the pieces never move
    index % 2 ? <code key={index}>{piece}</code> : piece,
  );
}
