/** A track, filled between two shares of its width. */
export function Bar({ from = 0, to, colour }: { from?: number; to: number; colour?: string }) {
  const style = {
    marginLeft: `${from * 100}%`,
    width: `${(to - from) * 100}%`,
    background: colour,
  };
  return <span className="bar">{to > from && <i style={style} />}</span>;
}
