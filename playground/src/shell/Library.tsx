import { Trash2 } from "lucide-preact";
import { examples } from "../workspace/examples";
import { current, open, own, remove, type Work } from "../workspace/projects";

const GROUPS = [...new Set(examples.map((it) => it.group))];

function Entry({ work }: { work: Work }) {
  const { id, title } = current.value;
  const name = work.title || "Untitled";
  const discard = () => confirm(`Delete "${name}" from this browser?`) && remove(work.id);
  return (
    <li>
      <button aria-current={work.id === id && work.title === title} onClick={() => open(work)}>
        {name}
      </button>
      {work.id && (
        <button class="icon" aria-label={`Delete ${name}`} onClick={discard}>
          <Trash2 />
        </button>
      )}
    </li>
  );
}

function Group({ name, works }: { name: string; works: Work[] }) {
  return (
    <details open aria-label={name}>
      <summary>{name}</summary>
      <ul>
        {works.map((work) => (
          <Entry key={work.id || work.title} work={work} />
        ))}
      </ul>
    </details>
  );
}

export function Library() {
  return (
    <nav class="library" aria-label="Projects">
      {own.value.length > 0 && <Group name="Your work" works={own.value} />}
      {GROUPS.map((name) => (
        <Group key={name} name={name} works={examples.filter((it) => it.group === name)} />
      ))}
    </nav>
  );
}
