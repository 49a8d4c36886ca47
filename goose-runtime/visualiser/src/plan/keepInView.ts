/** A ref for the current item of a row that scrolls. */
export function keepInView(item: HTMLElement | null): void {
  item?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
