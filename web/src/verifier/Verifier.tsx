import { TextEditor } from "../text/TextEditor";

export const Verifier = TextEditor;
