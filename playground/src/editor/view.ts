// CodeMirror, kept in step with the open file.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { Annotation, EditorState, type Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { effect, signal } from "@preact/signals";
import { basicSetup } from "codemirror";
import type { Problem } from "../engine/calls";
import { files, opening, openPath, pickFile, write } from "../workspace/projects";
import { assist } from "./assist";
import { checked } from "./checking";

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--quiet)" },
  { tag: tags.string, color: "var(--code-string)" },
  { tag: tags.number, color: "var(--code-number)" },
  { tag: tags.atom, color: "var(--accent-text)", fontWeight: "600" },
  { tag: tags.propertyName, color: "var(--code-key)" },
]);

/** Marks a change that the user did not type here. */
const fromElsewhere = Annotation.define<true>();
const sought = signal<Problem | undefined>(undefined);

/** Opens a problem's file, with the cursor on it. */
export function reveal(problem: Problem): void {
  if (!files.value.some((it) => it.path === problem.path)) return;
  pickFile(problem.path);
  sought.value = { ...problem };
}

function offsetOf(doc: Text, { line, column }: Problem): number {
  const { from, text } = doc.line(Math.min(line, doc.lines));
  return (
    from +
    Array.from(text)
      .slice(0, column - 1)
      .join("").length
  );
}

function diagnostic(doc: Text, problem: Problem): Diagnostic {
  const from = offsetOf(doc, problem);
  const word = /^(?:"[^"]*"|[\w.]+|.)?/.exec(doc.sliceString(from, doc.lineAt(from).to));
  return {
    from,
    to: from + (word?.[0].length ?? 0),
    severity: problem.isError ? "error" : "warning",
    message: [problem.message, problem.hint].filter(Boolean).join("\n"),
  };
}

function stateOf(path: string, text: string): EditorState {
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  const save = EditorView.updateListener.of(({ transactions, state }) => {
    if (transactions.some((it) => it.docChanged && !it.annotation(fromElsewhere))) {
      write(path, state.doc.sliceString(0, undefined, ending));
    }
  });
  const rules = [StreamLanguage.define(toml), syntaxHighlighting(colours), assist];
  return EditorState.create({
    doc: text,
    extensions: [
      /\.toml$/i.test(path) ? rules : [],
      lintGutter(),
      basicSetup,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Rules" }),
      save,
    ],
  });
}

/** Gives the function that takes it down again. */
export function mountEditor(parent: HTMLElement): () => void {
  const view = new EditorView({ parent });
  // Each file keeps its cursor and its undo history while its project is open.
  const states = new Map<string, EditorState>();
  let shown = { opening: -1, path: "" };

  const showFile = () => {
    const path = openPath.value;
    const text = files.value.find((it) => it.path === path)?.text ?? "";
    if (shown.opening !== opening.value || shown.path !== path) {
      states.set(shown.path, view.state);
      if (shown.opening !== opening.value) states.clear();
      shown = { opening: opening.value, path };
      view.setState(states.get(path) ?? stateOf(path, text));
      view.dispatch({ scrollIntoView: true });
    }
    const { doc } = view.state;
    if (!doc.eq(view.state.toText(text))) {
      const changes = { from: 0, to: doc.length, insert: text };
      view.dispatch({ changes, annotations: fromElsewhere.of(true) });
    }
  };
  const showProblems = () => {
    const result = checked.value;
    if (result?.project.files !== files.peek()) return;
    const own = result.problems.filter((it) => it.path === shown.path);
    view.dispatch(
      setDiagnostics(
        view.state,
        own.map((it) => diagnostic(view.state.doc, it)),
      ),
    );
  };
  const seek = () => {
    if (!sought.value) return;
    const anchor = offsetOf(view.state.doc, sought.value);
    view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    view.focus();
  };

  const stops = [showFile, showProblems, seek].map((it) => effect(it));
  return () => {
    for (const stop of stops) stop();
    view.destroy();
  };
}
