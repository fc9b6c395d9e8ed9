import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Props<Tab extends string> {
  label: string;
  tabs: readonly Tab[];
  current: Tab;
  onPick(tab: Tab): void;
  show(tab: Tab): ComponentChildren;
}

/** One stop for the Tab key, within which the arrows move. */
export function Tabs<Tab extends string>({ label, tabs, current, onPick, show }: Props<Tab>) {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const tab = list.current?.querySelector<HTMLElement>("[aria-selected=true]");
    tab?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (list.current?.contains(document.activeElement)) tab?.focus();
  }, [current]);
  const step = (event: KeyboardEvent) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = by && tabs.at((tabs.indexOf(current) + by) % tabs.length);
    if (next) onPick(next);
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} ref={list} onKeyDown={step}>
      {tabs.map((tab) => (
        <button
          key={tab}
          role="tab"
          title={tab}
          aria-selected={tab === current}
          tabIndex={tab === current ? 0 : -1}
          onClick={() => onPick(tab)}
        >
          {show(tab)}
        </button>
      ))}
    </div>
  );
}
