// The whole page.
import "./workspace.css";
import { effect } from "@preact/signals";
import { CircleX, FilePlus2, Keyboard, SunMoon, TriangleAlert, X } from "lucide-preact";
import { isConnected, isTakenOver } from "../server";
import { Button } from "../ui/Button";
import { Overlays, complain } from "../ui/overlays";
import { Split } from "../ui/Split";
import { switchTheme } from "../ui/theme";
import { DocumentView } from "./DocumentView";
import { FileTree } from "./FileTree";
import { ICONS, nameOf } from "./languages";
import { ProblemList } from "./ProblemList";
import { allProblems } from "./problems";
import { onShortcut, showShortcuts, showsProblems } from "./shortcuts";
import { Welcome, newFile } from "./Welcome";
import { close, current, documents, listing } from "./workspace";

effect(() => void (document.title = current.value ? `${nameOf(current.value.path)} · Fusee` : "Fusee"));
addEventListener("keydown", onShortcut);

function Tabs() {
  return (
    <div class="tabs" role="tablist" aria-label="Open files">
      {documents.value.map((one) => {
        const Icon = ICONS[one.language];
        return (
          <div
            key={one.path}
            class={`tab ${one === current.value ? "shown" : ""}`}
            onAuxClick={() => close(one).catch(complain)}
          >
            <button
              role="tab"
              class="row"
              title={one.path}
              aria-selected={one === current.value}
              onClick={() => (current.value = one)}
            >
              <Icon size={14} />
              {nameOf(one.path)}
              {one.isUnsaved.value && <span class="unsaved" role="img" aria-label="unsaved" />}
            </button>
            <Button label={`Close ${nameOf(one.path)}`} icon={X} isCompact onClick={() => close(one).catch(complain)} />
          </div>
        );
      })}
    </div>
  );
}

function Problems() {
  const all = allProblems();
  const errors = all.filter(({ severity }) => severity === "error").length;
  return (
    <>
      {showsProblems.value && (
        <section class="problems scroll" aria-label="Problems">
          {all.length > 0 ? <ProblemList problems={all} /> : <p class="empty">No file has a problem.</p>}
        </section>
      )}
      <footer class="status row panel">
        <button
          class="item"
          aria-label="Problems"
          title="Alt+P"
          aria-expanded={showsProblems.value}
          onClick={() => (showsProblems.value = !showsProblems.value)}
        >
          <CircleX size={13} class={errors > 0 ? "error" : ""} /> {errors}
          <TriangleAlert size={13} class={all.length > errors ? "warning" : ""} /> {all.length - errors}
        </button>
        <span class="cut">
          {!showsProblems.value &&
            current.value?.problems.value.list.find(({ severity }) => severity === "error")?.message}
        </span>
      </footer>
    </>
  );
}

function Sidebar() {
  const { folder, files, is_cut: isCut } = listing.value ?? { folder: "", files: [] };
  return (
    <nav class="column fill panel" aria-label="Files">
      <div class="toolbar">
        <img src="icon.svg" width="20" height="20" alt="" />
        <b class="cut fill folder" title={folder}>
          {folder.split(/[\\/]/).at(-1)}
        </b>
        <Button label="New file" icon={FilePlus2} isCompact shortcut="Alt+N" onClick={newFile} />
      </div>
      <div class="tree scroll fill">
        <FileTree paths={files.map(({ path }) => path)} />
        {files.length === 0 && <p class="empty">There is no model in this folder yet.</p>}
        {isCut && <p class="empty">There are more files than can be listed. Open a smaller folder to see them.</p>}
      </div>
      <div class="row tree">
        <Button label="Light or dark" icon={SunMoon} isCompact onClick={switchTheme} />
        <Button label="Shortcuts" icon={Keyboard} isCompact shortcut="F1" onClick={showShortcuts} />
      </div>
    </nav>
  );
}

export function Studio() {
  if (isTakenOver.value) {
    return (
      <div class="empty" role="alert">
        <p>This folder is now open in another tab, with all your edits.</p>
        <Button label="Use it here" kind="primary" onClick={() => location.reload()} />
      </div>
    );
  }
  if (!listing.value) return null;
  return (
    <>
      {!isConnected.value && (
        <div class="banner" role="alert">
          The server has stopped. Your edits are kept, but only text files can be edited now. Run{" "}
          <code>fusee studio</code> on this folder again, and open its new address.
        </div>
      )}
      <Split size={210}>
        <Sidebar />
        <main class="column fill">
          {documents.value.length > 0 && <Tabs />}
          {documents.value.map((one) => (
            <DocumentView key={one.path} document={one} isShown={one === current.value} />
          ))}
          {!current.value && <Welcome />}
          <Problems />
        </main>
      </Split>
      <Overlays />
    </>
  );
}
