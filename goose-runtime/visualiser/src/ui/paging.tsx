import { useState } from "react";
import { whole } from "../model/quantities";

interface Paging<T> {
  shown: T[];
  hidden: number;
  showMore: () => void;
}

/** Shows the start of a list that may be very long, and more of it on request. */
export function usePaging<T>(items: T[], first: number): Paging<T> {
  const [limit, setLimit] = useState(first);
  return {
    shown: items.slice(0, limit),
    hidden: items.length - limit,
    showMore: () => setLimit(limit * 5),
  };
}

export function More({ paging }: { paging: Paging<unknown> }) {
  return (
    paging.hidden > 0 && (
      <button className="more" onClick={paging.showMore}>
        {whole(paging.hidden)} more…
      </button>
    )
  );
}
