import "./actions.css";

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { type ApiError, asApiError } from "../app/api";
import { refreshAll } from "../app/poll";
import { Button, counted, Dialog, Loading, Notice, sentence, toast } from "../components";
import { Refusal, Revealed } from "./feedback";
import { Checkbox } from "./fields";
import { closeDialog, opened } from "./open_dialog";
import { lossOf, PreviewOf } from "./preview";
import { ask, type Change, type ChangeRequest, usePreview } from "./requests";

interface Props {
  title: string;
  /** The button says this, and then how many of the noun it is for if there is one. */
  verb: string;
  noun?: "run" | "job";
  /** A text says what is still to be filled in. */
  request: ChangeRequest | string;
  /** These are the options. */
  children?: ComponentChildren;
  /** This follows the preview. */
  after?: ComponentChildren;
  /** A field has the focus at first, and not the button. */
  startsInField?: boolean;
}

function report(done: Change): void {
  const words = (text: string) => sentence(text).replaceAll("`", "");

  toast(words(done.summary || done.notes.join("; ")));
  done.warnings.forEach((warning) => toast(words(warning), "bad"));
}

/** Shows what a request would do, and on confirmation has just that done. */
export function ChangeDialog(props: Props) {
  const request = typeof props.request === "string" ? undefined : props.request;
  const preview = usePreview(request);
  const { change } = preview;

  const [isSending, setSending] = useState(false);
  const [isStale, setStale] = useState(false);
  const [failure, setFailure] = useState<{ digest: string; error: ApiError }>();
  const [acceptedLoss, setAcceptedLoss] = useState<string | null>(null);

  const loss = change ? lossOf(change) : "";
  const isAccepted = acceptedLoss === change?.digest;
  const isReady =
    !preview.isLoading && change?.has_effect && !change.refusal && (!loss || isAccepted);

  function showAnew() {
    setStale(true);
    preview.reload();
  }

  async function confirm(wanted: ChangeRequest, digest: string) {
    const dialog = opened.value;
    setSending(true);
    setStale(false);
    setFailure(undefined);

    try {
      report(await ask(wanted, { confirm: digest, limit: 1 }));
      if (opened.value === dialog) {
        closeDialog();
      }
      dialog?.onDone?.();
    } catch (problem) {
      const error = asApiError(problem);

      if (opened.value !== dialog) {
        toast(sentence(error.message), "bad");
      } else if (error.code === "not_as_shown" || error.code === "run_has_changed") {
        showAnew();
      } else {
        setFailure({ digest, error });
      }
    }

    setSending(false);
    refreshAll();
  }

  // Neither a key that is held down nor a double click may confirm what has only just appeared.
  const footer = (
    <>
      {change && loss && !change.refusal && (
        <div class="action-loss">
          <Checkbox
            value={isAccepted}
            onChange={(is) => setAcceptedLoss(is ? change.digest : null)}
          >
            Delete {loss} for good. This cannot be undone.
          </Checkbox>
        </div>
      )}
      <Button onClick={closeDialog}>Cancel</Button>
      <Button
        kind={loss ? "danger" : "primary"}
        icon={loss ? "trash" : undefined}
        autofocus={!props.startsInField}
        busy={isSending}
        aria-disabled={!isReady || isSending}
        onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
        onClick={(event) => {
          if (isReady && request && change.digest && event.detail < 2) {
            void confirm(request, change.digest);
          }
        }}
      >
        {props.verb}
        {props.noun && change && change.count > 1 && ` ${counted(change.count, props.noun)}`}
      </Button>
    </>
  );

  return (
    <Dialog title={props.title} onClose={closeDialog} footer={footer} wide>
      {props.children}

      <section class="action-preview stack" aria-label="Preview" aria-busy={preview.isLoading}>
        {isStale && (
          <Revealed>
            <Notice tone="bad">
              Nothing was changed, since things have moved on. This is what it would do now.
            </Notice>
          </Revealed>
        )}
        {failure && failure.digest === change?.digest && (
          <Revealed>
            <Refusal error={failure.error}>
              {failure.error.isPassing && (
                <p>It may have been done all the same. Confirm again: it is never done twice.</p>
              )}
            </Refusal>
          </Revealed>
        )}

        {typeof props.request === "string" && <p class="muted">{props.request}</p>}
        {preview.error && (
          <Refusal error={preview.error}>
            {preview.error.isPassing && (
              <Button small icon="refresh" onClick={preview.reload}>
                Try again
              </Button>
            )}
          </Refusal>
        )}
        {preview.isLoading && !change && <Loading what="the preview" />}
        {request && change && <PreviewOf request={request} change={change} onStale={showAnew} />}
      </section>

      {props.after}
    </Dialog>
  );
}
