import "./activity.css";

import { ProvideButton, PruneButton, TrialAlertButton } from "../actions";
import { useQuery } from "../app/address";
import { Page, Tabs } from "../components";
import { Alerts } from "./alerts";
import { Changes } from "./changes";

const tabs = [
  { id: "changes", title: "Changes by hand" },
  { id: "alerts", title: "Alerts" },
] as const;

export function ActivityView() {
  const [query, setQuery] = useQuery();
  const tab = query.get("tab") === "alerts" ? "alerts" : "changes";

  return (
    <Page
      title="Activity"
      actions={
        <>
          <ProvideButton />
          <TrialAlertButton />
          <PruneButton />
        </>
      }
    >
      <Tabs
        label="Activity"
        value={tab}
        tabs={tabs}
        onChange={(id) => setQuery({ tab: id === "alerts" ? id : null, cursor: null })}
      >
        {tab === "alerts" ? <Alerts /> : <Changes />}
      </Tabs>
    </Page>
  );
}
