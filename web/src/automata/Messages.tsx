import { CircleX, TriangleAlert } from "lucide-preact";
import { describe, ownerOf, titleOf } from "./drawing";
import type { Sheet } from "./sheet";

/** The problems of a template. Those of what is selected come first, and then the errors. */
export function Messages({ sheet: { desk, index, scene, subject } }: { sheet: Sheet }) {
  const selected = subject && ownerOf(scene, subject);
  const entries = desk.marks.value
    .filter(({ place }) => place.template === index)
    .map(({ place, problem }) => {
      const owner = ownerOf(scene, place);
      const where = [owner && describe(scene, owner), place.kind && (owner ? titleOf(place.kind) : place.kind)];
      const rank = 2 * Number(owner && owner === selected) || 0;
      return { problem, where: where.filter(Boolean).join(" · "), rank: rank + Number(problem.severity === "error") };
    })
    .sort((one, other) => other.rank - one.rank);
  if (entries.length === 0) return null;
  return (
    <section class="messages" aria-label="Problems of the template">
      <h3 class="heading">Problems</h3>
      {entries.map(({ problem: { severity, message, hints, range }, where }) => (
        <button class="item" onClick={() => desk.document.show(range)}>
          {severity === "error" ? <CircleX size={14} class="error" /> : <TriangleAlert size={14} class="warning" />}
          <span class="column fill">
            {message}
            {[...(hints ?? []), where].map((line) => (
              <small class="dim">{line}</small>
            ))}
          </span>
        </button>
      ))}
    </section>
  );
}
