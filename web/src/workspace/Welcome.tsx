// New files, blank or from an example.
import { useEffect, useState } from "preact/hooks";
import { call } from "../server";
import { Dialog, askText, complain, show } from "../ui/overlays";
import { ICONS, languageOf } from "./languages";
import { create, listing, open } from "./workspace";

interface Starter {
  title: string;
  about: string;
  /** The file that is opened. */
  path: string;
}

interface Blank extends Starter {
  text: string;
  beside: [name: string, text: string] | null;
}

interface Starters {
  blanks: Blank[];
  examples: Starter[];
}

async function fromBlank({ title, path, text, beside }: Blank) {
  const isTaken = (name: string) => listing.value?.files.some((entry) => entry.path === name);
  let proposed = path;
  for (let number = 2; isTaken(proposed); number++) proposed = path.replace(".", `${number}.`);
  const [typed, ending] = [
    await askText(`New file: ${title.toLowerCase()}`, "Name", proposed, "Create"),
    path.slice(path.indexOf(".")),
  ];
  const name = typed && (typed.toLowerCase().endsWith(ending) ? typed : typed + ending);
  if (!name || !(await create(name, text))) return;
  const needed = beside && name.slice(0, name.lastIndexOf("/") + 1) + beside[0];
  if (needed && !isTaken(needed)) await create(needed, beside[1]);
  await open(name);
}

async function fromExample({ path }: Starter) {
  await open(await call<string>("starters.copy", { path }));
}

function Cards<One extends Starter>({
  heading,
  starters,
  onChoose,
}: {
  heading: string;
  starters: One[];
  onChoose: (one: One) => void;
}) {
  return (
    <section aria-label={heading}>
      <h3 class="heading">{heading}</h3>
      <div class="cards">
        {starters.map((starter) => {
          const Icon = ICONS[languageOf(starter.path)];
          return (
            <button type="button" class="card" onClick={() => onChoose(starter)}>
              <Icon size={18} class="value" />
              <b>{starter.title}</b>
              <span class="dim">{starter.about}</span>
            </button>
          );
        })}
      </div>
    </section>
  );
}

function Choices({ onChosen }: { onChosen?: () => void }) {
  const [starters, setStarters] = useState<Starters>();
  useEffect(() => void call<Starters>("starters.list", null).then(setStarters, complain), []);
  const choosing =
    <One,>(make: (one: One) => Promise<void>) =>
    (one: One) => {
      onChosen?.();
      make(one).catch(complain);
    };
  return (
    <div class="starters">
      <Cards heading="Start from nothing" starters={starters?.blanks ?? []} onChoose={choosing(fromBlank)} />
      <Cards
        heading="Copy an example into this folder"
        starters={starters?.examples ?? []}
        onChoose={choosing(fromExample)}
      />
    </div>
  );
}

export function newFile() {
  void show((close) => (
    <Dialog title="New file" onClose={close}>
      <Choices onChosen={close} />
    </Dialog>
  ));
}

export function Welcome() {
  return (
    <div class="welcome scroll fill">
      <h1>Can your design go wrong?</h1>
      <p class="dim">
        Draw it or write it, step through it, and ask. Fusee proves that it cannot, or shows you how it can.
      </p>
      <Choices />
    </div>
  );
}
