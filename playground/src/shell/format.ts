const plain = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

/** JSON has null for what is not finite. */
export function number(value: number | null): string {
  return value === null ? "–" : plain.format(value);
}

export function counted(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}
