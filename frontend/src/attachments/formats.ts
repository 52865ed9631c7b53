import {
  BookOpen,
  Code,
  FileText,
  Globe,
  Image,
  type LucideIcon,
  Mail,
  Presentation,
  Sheet,
} from "lucide-react";
import type { Attachment } from "../api/types";

const ICONS: Record<string, LucideIcon> = {
  xlsx: Sheet,
  xls: Sheet,
  ods: Sheet,
  pptx: Presentation,
  eml: Mail,
  msg: Mail,
  epub: BookOpen,
  html: Globe,
  ipynb: Code,
};
const NAMES: Record<string, string> = {
  text: "Text",
  image: "Image",
  eml: "Email",
  msg: "Email",
  ipynb: "Notebook",
};

/** What a file was read as, whatever its name says. An older file has only its `kind`. */
export function formatOf({ kind, format }: Pick<Attachment, "kind" | "format">) {
  const key = format ?? kind;
  return {
    name: NAMES[key] ?? key.toUpperCase(),
    Icon: kind === "image" ? Image : (ICONS[key] ?? FileText),
    page: key === "pptx" ? "slide" : "page",
  };
}
