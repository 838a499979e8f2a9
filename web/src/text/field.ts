// A text that stands inside a file, such as a label in XML, where some characters are spelled with several.

export interface Field {
  text: string;
  /** Offsets in the text with those in the file, in order: one for its start, and one after each such character. */
  anchors: [number, number][];
}

function convert({ anchors }: Field, offset: number, from: 0 | 1, to: 0 | 1): number {
  const position = Math.max(
    0,
    anchors.findLastIndex((anchor) => anchor[from] <= offset),
  );
  const [anchor = [0, 0], next] = [anchors[position], anchors[position + 1]];
  return Math.min(anchor[to]! + Math.max(0, offset - anchor[from]!), next?.[to] ?? Infinity);
}

export function toFile(field: Field, offset: number): number {
  return convert(field, offset, 0, 1);
}

/** An offset outside the field gives its nearest end. */
export function fromFile(field: Field, offset: number): number {
  return Math.min(convert(field, offset, 1, 0), field.text.length);
}
