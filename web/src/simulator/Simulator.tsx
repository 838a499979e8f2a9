import { TextEditor } from "../text/TextEditor";

export const Simulator = TextEditor;
