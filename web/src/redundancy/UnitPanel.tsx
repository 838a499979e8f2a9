// The signals of one block at one step. An input leads to the block that it comes from, and any other to its cause.
import type { Column, Value } from "../library";
import { type Block, isDisturbed } from "./BlockDiagram";

interface Props {
  block: Block;
  columns: Column[];
  value: (signal: string) => Value | undefined;
  onSelect: (name: string) => void;
  onAsk: (signal: string) => void;
}

export function UnitPanel({ block, columns, value, onSelect, onAsk }: Props) {
  const inner = `${block.name}.content.`;
  const shown = (signal: string) =>
    `${value(signal) ?? ""}${value(`${signal}_FAULT`) === true ? " (marked faulty)" : ""}`;
  const line = (signal: string, prefix: string) => (
    <li>
      <button class="item mono" title="Why?" disabled={value(signal) === undefined} onClick={() => onAsk(signal)}>
        <span class="fill">{signal.replace(prefix, "")}</span> {shown(signal)}
      </button>
    </li>
  );
  const inside = columns.filter(({ name }) => name.startsWith(inner));
  return (
    <section class="signals" aria-label={`Block ${block.name}`}>
      <h3 class="heading">{block.name}</h3>
      <ul>
        {block.wires.map((wire) => (
          <li>
            <button
              class={`item mono ${isDisturbed(wire, value) ? "warning" : ""}`}
              disabled={!wire.from}
              onClick={() => onSelect(wire.from!)}
            >
              <span class="fill">
                {wire.received.replace(`${block.name}.`, "")} <span class="dim">← {wire.sent}</span>
              </span>
              {shown(wire.received)}
              {isDisturbed(wire, value) && `, sent ${shown(wire.sent)}`}
            </button>
          </li>
        ))}
        {block.outputs.map((signal) => line(signal, `${block.name}.`))}
      </ul>
      {inside.length > 0 && <h3 class="heading">Inside</h3>}
      <ul>{inside.map(({ name }) => line(name, inner))}</ul>
    </section>
  );
}
