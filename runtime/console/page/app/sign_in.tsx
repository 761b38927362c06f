import "./sign_in.css";

import { useState } from "preact/hooks";

import { Button, Field, Notice, Page, sentence } from "../components";
import { asApiError, isRefused, post, send, token, urlOf } from "./api";
import { Observable, useObservable } from "./observable";

export const isUsingLink = new Observable(false);
const problem = new Observable("");

function accept(accepted: string): void {
  problem.value = "";
  token.value = accepted;
  isRefused.value = false;
}

async function signInByLink(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (code === null) {
    return;
  }

  history.replaceState(null, "", location.pathname + location.search);
  isUsingLink.value = true;

  try {
    accept((await post("/sign-in", { body: { code } })).token);
  } catch (error) {
    // A link that has been used does not sign anybody out.
    problem.value = token.value ? "" : sentence(asApiError(error).message);
    isRefused.value = false;
  } finally {
    isUsingLink.value = false;
  }
}

/** A link that is pasted into an open tab changes only the fragment, and loads nothing. */
export function followSignInLinks(): void {
  void signInByLink();
  addEventListener("hashchange", () => void signInByLink());
}

async function signInByToken(given: string): Promise<void> {
  const unknown = "The console does not know this token.";

  // A header cannot hold other characters.
  if (!/^[ -~]+$/.test(given)) {
    problem.value = unknown;
    return;
  }

  try {
    await send(urlOf("/session", {}), { headers: { Authorization: `Bearer ${given}` } });
    accept(given);
  } catch (error) {
    const { status, message } = asApiError(error);
    problem.value = status === 401 ? unknown : sentence(message);
  }
}

/** The address stays as it is, so the view that was asked for follows. */
export function SignIn() {
  const [given, setGiven] = useState("");
  const [isBusy, setBusy] = useState(false);
  const shownProblem =
    useObservable(problem) || (token.value && "The console no longer accepts your token.");

  async function submit(event: Event) {
    event.preventDefault();
    setBusy(true);
    await signInByToken(given.trim());
    setBusy(false);
  }

  return (
    <main class="sign-in">
      <img src="/assets/icon.svg" alt="" width="36" height="36" />
      <Page
        title="Sign in"
        summary="Paste a token, or open the link that pwc-console printed when it started."
      >
        <form class="stack" onSubmit={submit}>
          {shownProblem && <Notice tone="bad">{shownProblem}</Notice>}
          <Field label="Token" hint="It is in the console's token file. This browser will keep it.">
            <input
              type="password"
              autocomplete="current-password"
              required
              autofocus
              value={given}
              onInput={(event) => setGiven(event.currentTarget.value)}
            />
          </Field>
          <Button type="submit" kind="primary" busy={isBusy}>
            Sign in
          </Button>
        </form>
      </Page>
    </main>
  );
}
