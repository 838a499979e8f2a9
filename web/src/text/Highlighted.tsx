import { useEffect, useState } from "preact/hooks";
import { call } from "../server";
import type { Colour } from "./service";
import "./text.css";

/** A short text, such as a property, in the colours of the language of the file at `path`. */
export function Highlighted({ path, text }: { path: string; text: string }) {
  const [known, setKnown] = useState({ text: "", colours: [] as Colour[] });
  useEffect(() => {
    let isWanted = true;
    call<Colour[]>("language.highlight", { subject: { path, snippet: text }, from: 0, to: text.length }).then(
      (colours) => isWanted && setKnown({ text, colours }),
      () => undefined,
    );
    return () => void (isWanted = false);
  }, [path, text]);
  const colours = known.text === text ? known.colours : [];
  return (
    <code>
      {colours.flatMap((colour, position) => [
        text.slice(colours[position - 1]?.to ?? 0, colour.from),
        <span class={`token-${colour.class}`}>{text.slice(colour.from, colour.to)}</span>,
      ])}
      {text.slice(colours.at(-1)?.to ?? 0)}
    </code>
  );
}
