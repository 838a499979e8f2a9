import { TextEditor } from "../text/TextEditor";

export const Sanity = TextEditor;
