import "./header.css";

import { useContext, useState } from "preact/hooks";

import { Button, Icon, Menu, type MenuItem, Tag, Time } from "../components";
import { navigate, place } from "./address";
import { token } from "./api";
import { browserZone, clockOf, useClock, useNow, zoneChoice } from "./clock";
import { Help } from "./help";
import { Jump } from "./jump";
import { useObservable } from "./observable";
import { staleness } from "./poll";
import { SessionContext, useSession } from "./session";
import { useShortcut } from "./shortcuts";
import { switchTheme, theme } from "./theme";
import { destinations } from "./views";

const everywhere = { scope: "everywhere" } as const;

function Destination({ path, title, letter }: (typeof destinations)[number]) {
  const isCurrent = useObservable(place).path === path;
  useShortcut(`g ${letter}`, `Go to ${title}`, () => navigate(path), everywhere);

  return (
    <a href={path} aria-current={isCurrent ? "page" : undefined}>
      {title}
    </a>
  );
}

/** A busy console works its costly answers out more seldom. That is no fault, so it gets no banner. */
function DataAge() {
  const stale = useObservable(staleness);

  return stale && !stale.error ? (
    <span class="tag tone-warn">
      <span class="header-wide">Some of this is from </span>
      <Time value={stale.asOf} show="ago" />
    </span>
  ) : null;
}

function ZoneMenu() {
  const { zone } = useSession();
  const choice = useObservable(zoneChoice);
  const clock = useClock();
  const now = useNow(5000);

  const item = (id: typeof choice, title: string): MenuItem => ({
    title,
    checked: id === choice,
    onSelect: () => (zoneChoice.value = id),
  });

  return (
    <Menu
      kind="quiet"
      label={
        <span class="time">
          <span class="visually-hidden">Time zone: </span>
          <span class="header-wide">{clock.time(now)} </span>
          {clock.zoneName(now)}
        </span>
      }
      items={[
        item(
          "project",
          zone ? `The project's zone (${clockOf(zone).zone})` : "Each project's zone",
        ),
        item("utc", "UTC"),
        item("browser", `This browser's zone (${browserZone})`),
      ]}
    />
  );
}

function ThemeButton() {
  const isDark = useObservable(theme) === "dark";
  useShortcut("t", "Switch between light and dark", switchTheme, everywhere);

  return (
    <Button
      kind="quiet"
      icon={isDark ? "sun" : "moon"}
      aria-label={isDark ? "Switch to light" : "Switch to dark"}
      onClick={switchTheme}
    />
  );
}

function UserMenu({ showHelp }: { showHelp: () => void }) {
  const session = useContext(SessionContext);
  const items: MenuItem[] = [{ title: "Help and shortcuts", onSelect: showHelp }];

  if (session?.signed_in_by !== "proxy") {
    items.push({ title: "Sign out", onSelect: () => (token.value = "") });
  }

  return (
    <Menu
      kind="quiet"
      icon="user"
      aria-label={`Signed in as ${session?.user ?? "…"}`}
      label={<span class="header-user header-wide">{session?.user}</span>}
      items={items}
    />
  );
}

export function Header() {
  const { role } = useSession();
  const [dialog, setDialog] = useState<"jump" | "help">();
  const close = () => setDialog(undefined);

  useShortcut("/", "Search for a job or a run", () => setDialog("jump"), everywhere);
  useShortcut("?", "Show this help", () => setDialog("help"), everywhere);

  return (
    <header class="header">
      <a class="header-brand" href="/">
        <img src="/assets/icon.svg" alt="" width="22" height="22" />
        pwc
      </a>

      <nav aria-label="Views">
        {destinations.map((destination) => (
          <Destination key={destination.path} {...destination} />
        ))}
      </nav>

      <div class="header-tools">
        <DataAge />
        {role === "read-only" && <Tag>read-only</Tag>}
        <button
          type="button"
          class="button header-search"
          aria-label="Search for a job or a run"
          onClick={() => setDialog("jump")}
        >
          <Icon name="search" />
          <span class="header-wide">Search</span>
          <kbd class="header-wide">/</kbd>
        </button>
        <ZoneMenu />
        <ThemeButton />
        <UserMenu showHelp={() => setDialog("help")} />
      </div>

      {dialog === "jump" && <Jump onClose={close} />}
      {dialog === "help" && <Help onClose={close} />}
    </header>
  );
}
