import "./app.css";

import { Component, type ComponentChildren } from "preact";

import { ActionDialog } from "../actions";
import { Button, Empty, Loaded, Notice, Page, sentence, Time } from "../components";
import { Toasts } from "../components/toast";
import { place } from "./address";
import { isRefused, token } from "./api";
import { Header } from "./header";
import { useObservable } from "./observable";
import { refreshAll, staleness, usePoll } from "./poll";
import { SessionContext } from "./session";
import { isUsingLink, SignIn } from "./sign_in";
import { viewAt } from "./views";

function AwayBanner() {
  const stale = useObservable(staleness);

  return (
    <div class="banner" role="status">
      {stale?.error && (
        <Notice tone="warn">
          <strong>{sentence(stale.error.message)}</strong> This is how things stood at{" "}
          <Time value={stale.asOf} show="time" seconds />.{" "}
          {stale.error.status === 0 && "Jobs go on without the console. "}
          The page will catch up by itself.{" "}
          <Button small onClick={refreshAll}>
            Try now
          </Button>
        </Notice>
      )}
    </div>
  );
}

/** A fault in one view leaves the navigation working. */
class ViewBoundary extends Component<{ children: ComponentChildren }, { fault?: string }> {
  override componentDidCatch(error: unknown) {
    console.error(error);
    this.setState({ fault: String(error) });
  }

  render() {
    return this.state.fault === undefined ? (
      this.props.children
    ) : (
      <Page title="This view cannot be shown">
        <Empty title={this.state.fault} icon="alert" tone="bad">
          <p>The console may have been upgraded since this page was loaded.</p>
          <Button onClick={() => location.reload()}>Reload the page</Button>
        </Empty>
      </Page>
    );
  }
}

function skipToContent(event: Event): void {
  event.preventDefault();
  document.querySelector<HTMLElement>("main h1")?.focus();
}

function Console() {
  const { path } = useObservable(place);
  const session = usePoll("/session", {}, { every: 30_000 });

  // With no token, only the answer tells whether a proxy has signed the user in.
  if (!token.value && !session.data) {
    return (
      <main>
        <Loaded poll={session} what="the console">
          {() => null}
        </Loaded>
      </main>
    );
  }

  return (
    <SessionContext.Provider value={session.data}>
      <a class="skip-link button" href="#content" onClick={skipToContent}>
        Skip to the content
      </a>
      <Header />
      <main id="content">
        <AwayBanner />
        <ViewBoundary key={path}>{viewAt(path)}</ViewBoundary>
        <ActionDialog />
        <Toasts />
      </main>
    </SessionContext.Provider>
  );
}

export function App() {
  const currentToken = useObservable(token);
  const needsSignIn = useObservable(isRefused);

  if (useObservable(isUsingLink)) {
    return null;
  }
  return needsSignIn ? <SignIn /> : <Console key={currentToken} />;
}
