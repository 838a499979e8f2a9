import type { End, Part, Wiring } from "./diagrams";
import type { Arrangement } from "./geometry";
import { Card, Element, Line, type Viewer } from "./shapes";
import { idOf, partLines } from "./wiringLayout";

interface Props {
  wiring: Wiring;
  layout: Arrangement;
  viewer: Viewer;
  onOpen(component: number): void;
}

const NOUNS: Partial<Record<Part["kind"], string>> = { provided: "provided port", required: "required port" };

export function WiringPicture({ wiring, layout: { boxes, routes }, viewer, onOpen }: Props) {
  const nameOf = ({ part, port }: End) => {
    const { name, ports } = wiring.parts[part]!;
    return port === null ? name : `${name}.${ports[port]!.name}`;
  };
  const part = ({ kind, name, lines, place, ports, component }: Part, id: number) => {
    const [box, label] = [boxes.get(`${id}`)!, `${NOUNS[kind] ?? kind} ${name}`];
    const open = component === null ? undefined : () => onOpen(component);
    return (
      <>
        <Element viewer={viewer} place={place} class={kind} label={label} lines={lines} onOpen={open}>
          <Card box={box} name={name} lines={partLines(wiring.parts[id]!)} />
          {ports.map((one, port) => {
            const { x, y } = boxes.get(idOf({ part: id, port }))!;
            const isOnRight = x > box.x;
            return (
              <text class={`code port-name ${isOnRight ? "right" : ""}`} x={isOnRight ? x - 6 : box.x + 6} y={y + 8}>
                {one.name}
              </text>
            );
          })}
        </Element>
        {ports.map((one, port) => (
          <Element
            viewer={viewer}
            place={one.place}
            class="port"
            label={`port ${name}.${one.name}`}
            lines={[`${one.is_provided ? "provides" : "requires"} ${one.interface}`]}
          >
            <rect class={one.is_provided ? "solid" : "shape"} {...boxes.get(idOf({ part: id, port }))} rx={2} />
          </Element>
        ))}
      </>
    );
  };
  return (
    <g class="chart-picture">
      {wiring.links.map(({ is_channel, source, target, place }, id) => (
        <Element
          viewer={viewer}
          place={place}
          class={is_channel ? "channel" : "binding"}
          label={`${nameOf(source)} → ${nameOf(target)}`}
        >
          <Line points={routes.get(`link ${id}`) ?? []} isPlain={!is_channel} />
        </Element>
      ))}
      {wiring.parts.map(part)}
    </g>
  );
}
