import { TextEditor } from "../text/TextEditor";

export const AutomataEditor = TextEditor;
