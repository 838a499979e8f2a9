// Saves a diagram as a picture that looks the same without the page.
import { download } from "./download";

const MARGIN = 16;
const PNG_SCALE = 2;
/** Browsers refuse a larger canvas. */
const LONGEST_SIDE = 16_000;
const STYLES =
  "fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap stroke-linejoin opacity font-family font-size font-style font-weight text-anchor dominant-baseline paint-order white-space display".split(
    " ",
  );

/** `content` is the group that holds the drawing, before any zoom. Parts with the class `on-screen` are left out. */
function standalone(content: SVGGElement): { text: string; width: number; height: number } {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const originals = [...(content.ownerSVGElement?.querySelectorAll(":scope > defs") ?? []), content];
  for (const original of originals) {
    const copy = svg.appendChild(original.cloneNode(true) as SVGElement);
    const copies = [copy, ...copy.querySelectorAll<SVGElement>("*")];
    [original, ...original.querySelectorAll("*")].forEach((element, position) => {
      const style = getComputedStyle(element);
      STYLES.forEach((name) => copies[position]?.setAttribute(name, style.getPropertyValue(name)));
      copies[position]?.removeAttribute("style");
    });
    copy.removeAttribute("transform");
  }
  svg.querySelectorAll(".on-screen").forEach((element) => element.remove());
  document.body.append(svg);
  const box = svg.getBBox();
  svg.remove();
  const [x, y, width, height] = [
    box.x - MARGIN,
    box.y - MARGIN,
    Math.ceil(box.width) + 2 * MARGIN,
    Math.ceil(box.height) + 2 * MARGIN,
  ];
  const backdrop = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  const fill = getComputedStyle(document.documentElement).backgroundColor;
  Object.entries({ x, y, width, height, fill }).forEach(([name, value]) => backdrop.setAttribute(name, String(value)));
  svg.prepend(backdrop);
  Object.entries({ viewBox: `${x} ${y} ${width} ${height}`, width, height }).forEach(([name, value]) =>
    svg.setAttribute(name, String(value)),
  );
  return { text: new XMLSerializer().serializeToString(svg), width, height };
}

export async function savePicture(content: SVGGElement, name: string, format: "svg" | "png") {
  const { text, width, height } = standalone(content);
  if (format === "svg") return download(`${name}.svg`, text);
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, LONGEST_SIDE / Math.max(width, height));
  const canvas = new OffscreenCanvas(width * scale, height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(`${name}.png`, await canvas.convertToBlob());
}
