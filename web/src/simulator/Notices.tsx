// What must be said about the run as a whole.
import { X } from "lucide-preact";
import type { Located } from "../library";
import { Button } from "../ui/Button";
import { complain } from "../ui/overlays";
import { nameOf } from "../workspace/languages";
import { rangeOf } from "../workspace/places";
import { open } from "../workspace/workspace";
import type { Simulation } from "./simulation";
import { assignments } from "./traces";

/** A link to a place in the model. */
export function Place({ located }: { located: Located }) {
  const { file, line } = located;
  if (!file) return null;
  const show = () => open(file).then((document) => document.show(rangeOf(located, document.text.value)), complain);
  return (
    <button class="place" onClick={show}>
      {nameOf(file)}:{line}
    </button>
  );
}

export function Notices({ simulation }: { simulation: Simulation }) {
  const { title, notice, errors, settings, trace } = simulation;
  return (
    <>
      {title.value && (
        <section class="opened-trace scroll" aria-label="Opened trace">
          <strong>{title.value}</strong>{" "}
          {settings.value.length > 0 && <span class="dim">with {assignments(settings.value)}</span>}
          {trace.value.ending?.map((line) => (
            <pre>{line}</pre>
          ))}
        </section>
      )}
      {notice.value && (
        <div class="banner row" role="status">
          <span class="fill">{notice.value}</span>
          <Button label="Dismiss" icon={X} isCompact onClick={() => (notice.value = "")} />
        </div>
      )}
      {errors.value.slice(0, 3).map((error) => (
        <div class="banner" role="alert">
          The model cannot be simulated: {error.message} <Place located={error} />
        </div>
      ))}
    </>
  );
}
