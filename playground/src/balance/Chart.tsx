import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { isDark, token } from "../shell/theme";

const HEIGHT = 150;

export interface Series {
  label: string;
  /** The name of one of the style sheet's colours. */
  colour: string;
  /** Seconds, and a value. */
  points: [number, number][];
}

function options(series: Series[], width: number, isBars: boolean): uPlot.Options {
  const line = { stroke: token("line"), width: 1 };
  const axis = { stroke: token("quiet"), font: "11px Inter", grid: line, ticks: { show: false } };
  return {
    width,
    height: HEIGHT,
    scales: {
      x: { time: false },
      y: { range: (_, least, most) => [Math.min(0, least), most || 1] },
    },
    axes: [
      { ...axis, size: 24, values: (_, times) => times.map((it) => `${it} s`) },
      { ...axis, size: 48 },
    ],
    cursor: { y: false, drag: { x: false } },
    legend: { show: !isBars },
    series: [
      { label: "Seconds" },
      ...series.map(({ label, colour }) => ({
        label,
        stroke: token(colour),
        points: { show: false },
        ...(isBars
          ? { fill: token(colour), width: 0, paths: uPlot.paths.bars?.({ size: [0.85] }) }
          : { width: 2 }),
      })),
    ],
  };
}

export function Chart({
  title,
  series,
  isBars = false,
}: {
  title: string;
  series: Series[];
  isBars?: boolean;
}) {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = host.current;
    if (!element) return undefined;
    const columns = ({ points }: Series): uPlot.AlignedData => [
      points.map((it) => it[0]),
      points.map((it) => it[1]),
    ];
    const plot = new uPlot(
      options(series, element.clientWidth, isBars),
      uPlot.join(series.map(columns)),
      element,
    );
    const observer = new ResizeObserver(() =>
      plot.setSize({ width: element.clientWidth, height: HEIGHT }),
    );
    observer.observe(element);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [series, isBars, isDark.value]);
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      <div class="chart" ref={host} />
    </section>
  );
}
