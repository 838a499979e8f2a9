import { TextEditor } from "../text/TextEditor";

export const ChartEditor = TextEditor;
