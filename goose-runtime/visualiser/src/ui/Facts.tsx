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
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
