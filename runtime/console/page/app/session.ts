import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Schemas } from "./api";

/** The views do not wait for the session, so it is undefined for their first moments. */
export const SessionContext = createContext<Schemas["Session"] | undefined>(undefined);

export function useSession() {
  const session = useContext(SessionContext);

  return {
    user: session?.user,
    role: session?.role,
    canOperate: session?.can_operate ?? false,
    zone: session?.zone ?? undefined,
  };
}
