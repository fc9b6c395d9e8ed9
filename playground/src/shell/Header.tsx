import { Download, FileUp, FolderOpen, Link, Moon, Sun } from "lucide-preact";
import { download, openFiles } from "../workspace/disk";
import { share } from "../workspace/link";
import { current, isStored, rename } from "../workspace/projects";
import { warn } from "./notices";
import { isDark, toggleTheme } from "./theme";

function pick(isFolder: boolean): void {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true, webkitdirectory: isFolder });
  input.addEventListener("change", () => openFiles([...(input.files ?? [])]).catch(warn));
  input.click();
}

export function Header() {
  const { id, title } = current.value;
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" />
        Spellwire <span>playground</span>
      </h1>
      <input
        class="title"
        aria-label="Project name"
        key={id}
        value={title}
        onInput={(event) => rename(event.currentTarget.value)}
      />
      {isStored.value ? (
        <span class="quiet">{id ? "Saved in this browser" : "Edit it, and you get a copy"}</span>
      ) : (
        <span class="bad" role="alert">
          Not saved: this browser's storage is full or off. Download your work.
        </span>
      )}
      <span class="spacer" />
      <button onClick={() => pick(true)}>
        <FolderOpen /> Open folder
      </button>
      <button onClick={() => pick(false)}>
        <FileUp /> Open files
      </button>
      <button onClick={download}>
        <Download /> Download
      </button>
      <button class="primary" onClick={() => share().catch(warn)}>
        <Link /> Share
      </button>
      <button
        class="icon"
        aria-label={isDark.value ? "Light theme" : "Dark theme"}
        onClick={toggleTheme}
      >
        {isDark.value ? <Sun /> : <Moon />}
      </button>
    </header>
  );
}
