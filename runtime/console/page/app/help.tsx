import "./help.css";

import { useContext } from "preact/hooks";

import { Dialog, Facts, StateBadge, type ShownState } from "../components";
import { useObservable } from "./observable";
import { SessionContext } from "./session";
import { type Shortcut, shortcutChoice, shortcuts } from "./shortcuts";

const meanings: [ShownState, string][] = [
  ["waiting", "for its time, its inputs or a slot"],
  ["running", "on a worker"],
  ["succeeded", "and frees what needs it"],
  ["failed", "and holds up what needs it"],
  ["timedout", "has given up waiting"],
  ["suspended", "is held until someone reruns it"],
  ["skipped", "is no failure, and frees nothing"],
  ["discarded", "has failed under discard_on_fail"],
  ["late", "has missed a deadline"],
];

function Shortcuts({ title, scope }: { title: string; scope: Shortcut["scope"] }) {
  const listed = useObservable(shortcuts).filter((shortcut) => shortcut.scope === scope);
  if (listed.length === 0) {
    return null;
  }

  return (
    <>
      <h3>{title}</h3>
      <dl class="facts">
        {listed.map((shortcut) => (
          <div key={shortcut.keys}>
            <dt class="row">
              {shortcut.keys.split(" ").map((key, index) => (
                <kbd key={index}>{key}</kbd>
              ))}
            </dt>
            <dd>{shortcut.title}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

export function Help({ onClose }: { onClose: () => void }) {
  const session = useContext(SessionContext);

  return (
    <Dialog title="Help and shortcuts" wide casual onClose={onClose}>
      <div class="help">
        <div class="stack">
          <Shortcuts title="In this view" scope="view" />
          <Shortcuts title="Everywhere" scope="everywhere" />
          <label class="row">
            <input
              type="checkbox"
              checked={useObservable(shortcutChoice) === "on"}
              onChange={(event) =>
                (shortcutChoice.value = event.currentTarget.checked ? "on" : "off")
              }
            />
            Use these shortcuts
          </label>
        </div>

        <div class="stack">
          <h3>States</h3>
          <dl class="facts">
            {meanings.map(([state, meaning]) => (
              <div key={state}>
                <dt>
                  <StateBadge state={state} />
                </dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </dl>

          <h3>This console</h3>
          <Facts
            items={[
              ["User", session && `${session.user} (${session.role})`],
              ["Store", session?.store],
              ["Version", session?.version],
            ]}
          />
        </div>
      </div>
    </Dialog>
  );
}
