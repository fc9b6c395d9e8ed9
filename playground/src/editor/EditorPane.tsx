import { CircleCheck, CircleX, FilePlus, List, Trash2, TriangleAlert } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import type { Problem } from "../engine/calls";
import { counted } from "../shell/format";
import { warn } from "../shell/notices";
import { Tabs } from "../shell/Tabs";
import { addFile, files, openPath, pickFile, removeFile } from "../workspace/projects";
import { isPath, MAX_FILES } from "../workspace/work";
import { checked, problems } from "./checking";
import { mountEditor, reveal } from "./view";

function newFile(): void {
  const name = prompt("The new file's name, such as items.toml")?.trim();
  if (!name) return;
  const path = /\.\w+$/.test(name) ? name : `${name}.toml`;
  if (!isPath(path)) warn(`"${path}" is not a path inside the project.`);
  else if (files.value.some((it) => it.path === path)) warn(`There is a ${path} already.`);
  else if (files.value.length >= MAX_FILES) warn(`A project has at most ${MAX_FILES} files.`);
  else addFile({ path, text: "" });
}

function FileTabs() {
  const paths = files.value.map((it) => it.path);
  const open = openPath.value;
  const name = (path: string) => path.replace(/^.*\//, "");
  const show = (path: string) => (
    <span class={problems.value.some((it) => it.isError && it.path === path) ? "bad" : ""}>
      {paths.some((it) => it !== path && name(it) === name(path)) ? path : name(path)}
    </span>
  );
  return (
    <div class="files">
      <Tabs label="Files" tabs={paths} current={open} onPick={pickFile} show={show} />
      {paths.length > 3 && (
        <label class="all" title="All files">
          <List />
          <select
            aria-label="All files"
            value={open}
            onChange={(event) => pickFile(event.currentTarget.value)}
          >
            {paths.map((path) => (
              <option key={path}>{path}</option>
            ))}
          </select>
        </label>
      )}
      <button class="icon" aria-label="New file" title="New file" onClick={newFile}>
        <FilePlus />
      </button>
      <button
        class="icon"
        aria-label="Delete this file"
        title="Delete this file"
        disabled={paths.length === 1}
        onClick={() => confirm(`Delete ${open}?`) && removeFile(open)}
      >
        <Trash2 />
      </button>
    </div>
  );
}

export function ProblemList({ label, list }: { label: string; list: Problem[] }) {
  return (
    <ul class="problems" aria-label={label}>
      {list.map((problem, index) => (
        <li key={index}>
          <button onClick={() => reveal(problem)}>
            {problem.isError ? <CircleX class="bad" /> : <TriangleAlert class="warning" />}
            <span>
              {problem.message} <span class="quiet">{problem.hint}</span>
            </span>
            {problem.path && <code>{`${problem.path}:${problem.line}`}</code>}
          </button>
        </li>
      ))}
    </ul>
  );
}

function Status() {
  const list = problems.value;
  const errors = list.filter((it) => it.isError).length;
  return (
    <footer>
      <ProblemList label="Problems" list={list} />
      <p role="status" aria-label="Check">
        {!checked.value ? (
          "Loading the engine…"
        ) : list.length ? (
          `${counted(errors, "error")}, ${counted(list.length - errors, "warning")}`
        ) : (
          <>
            <CircleCheck class="good" /> No problems
          </>
        )}
        <span class="spacer" />
        <span class="quiet">Ctrl+Space completes</span>
      </p>
    </footer>
  );
}

export function EditorPane() {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => (host.current ? mountEditor(host.current) : undefined), []);
  return (
    <section class="editor" aria-label="Editor">
      <FileTabs />
      <div class="code" ref={host} />
      <Status />
    </section>
  );
}
