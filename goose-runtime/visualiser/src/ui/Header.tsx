import { useEffect, useRef, useState } from "react";
import { Facts, type Fact } from "./Facts";
import { useKeys } from "./useKeys";

const KEYS: Fact[] = [
  ["Move between nodes or attempts", "← ↑ ↓ →"],
  ["Open a subgraph", "Enter"],
  ["Go back out", "Esc"],
  ["Find a task", "/"],
  ["Zoom in, out, to fit", "+  -  0"],
  ["Critical path", "c"],
  ["Stack fan-outs", "s"],
  ["Previous, next step or tab", "[  ]"],
  ["Previous, next pipeline", "{  }"],
  ["Light or dark", "t"],
];

export function Header({ kind, source }: { kind: string; source: string }) {
  const help = useRef<HTMLDivElement>(null);
  const [theme, setTheme] = useState<"light" | "dark">();
  const switchTheme = () => {
    const dark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    setTheme(dark ? "light" : "dark");
  };
  useEffect(() => {
    document.documentElement.style.colorScheme = theme ?? "";
  }, [theme]);
  useKeys({ t: switchTheme, "?": () => help.current?.togglePopover() });

  return (
    <header>
      <title>{`${source} · GOOSE`}</title>
      <svg className="logo" viewBox="0 0 24 24" aria-hidden>
        <path d="M4 4 20 12 4 20" />
        {[
          [4, 4],
          [12, 8],
          [20, 12],
          [12, 16],
          [4, 20],
        ].map(([x, y]) => (
          <circle key={y} cx={x} cy={y} r={2.6} />
        ))}
      </svg>
      <b>GOOSE</b>
      <h1>{source}</h1>
      <span className="badge">{kind}</span>
      <button popoverTarget="keys">Keys</button>
      <button onClick={switchTheme}>Light / dark</button>
      <div ref={help} id="keys" className="popup" popover="auto">
        <Facts facts={KEYS} />
      </div>
    </header>
  );
}
