import "./links.css";

import { jobAddress, runAddress } from "../app/address";

export function RunLink({ id, date }: { id: string; date?: string | null }) {
  return (
    <a class="name-link" href={runAddress(id, date)}>
      {id}
    </a>
  );
}

export function JobLink({ name }: { name: string }) {
  return (
    <a class="name-link" href={jobAddress(name)}>
      {name}
    </a>
  );
}
