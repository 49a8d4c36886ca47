import type { ReactNode } from "react";
import { More, usePaging } from "./paging";

export interface Column<T> {
  title: string;
  kind?: "number" | "chart";
  cell: (row: T) => ReactNode;
}

export function Table<T>({
  label,
  rows,
  columns,
}: {
  label: string;
  rows: T[];
  columns: Column<T>[];
}) {
  const paging = usePaging(rows, 20);
  return (
    <>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ title, kind }) => (
              <th key={title} className={kind}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {paging.shown.map((row, i) => (
            <tr key={i}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} className={kind}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <More paging={paging} />
    </>
  );
}
