import { useEffect, useEffectEvent } from "react";

/** Binds keys for the whole page, except while the user types or holds a modifier. */
export function useKeys(actions: Partial<Record<string, () => void>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // AltGr, with which many layouts type brackets, is reported as Control and Alt together.
    const modified = event.metaKey || event.ctrlKey !== event.altKey;
    const action = actions[event.key === "=" ? "+" : event.key];
    if (action && !modified && !(event.target instanceof HTMLInputElement)) {
      event.preventDefault();
      action();
    }
  });
  useEffect(() => {
    window.addEventListener("keydown", onKey);
    return () => window.removeEventListener("keydown", onKey);
  }, []);
}
