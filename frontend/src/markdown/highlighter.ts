import { common, createLowlight } from "lowlight";
import "./highlighter.css";

export const highlighter = createLowlight(common);
