import { Fragment } from "react";

export type Fact = [name: string, value: string | undefined];

export function known(amount: number | undefined, print: (amount: number) => string) {
  return amount === undefined ? undefined : print(amount);
}

/** Lists the facts that have a value. */
export function Facts({ facts, className = "facts" }: { facts: Fact[]; className?: string }) {
  return (
    <dl className={className}>
      {facts.map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{breakable(value)}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** Lets a qualified name wrap after its dots, rather than in the middle of a word. */
function breakable(text: string) {
  return text.split(/(?<=\.)(?=\D)/).map((part, i) => (
    <Fragment key={i}>
      {part}
      <wbr />
    </Fragment>
  ));
}
