import { type ComponentChildren, Fragment } from "preact";

import { formatCount } from "./words";

interface Props {
  /** These are the first few of `count`. */
  names: readonly string[];
  count: number;
  children: (name: string) => ComponentChildren;
}

/** Gives "a, b", or "a, b, c and 7 more". */
export function NameList({ names, count, children }: Props) {
  return (
    <>
      {names.map((name, index) => (
        <Fragment key={index}>
          {index > 0 && ", "}
          {children(name)}
        </Fragment>
      ))}
      {count > names.length && ` and ${formatCount(count - names.length)} more`}
    </>
  );
}
