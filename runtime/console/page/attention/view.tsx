import "./attention.css";

import { useQuery } from "../app/address";
import { usePoll } from "../app/poll";
import { Loaded, Page } from "../components";
import { Failures, OlderRuns } from "./failures";
import { ComingTroubles, Outlook } from "./forecast";
import { Progress } from "./progress";
import { LateRuns, PausedJobs, RunningRuns, WaitingRuns } from "./runs";
import { ServiceNotices } from "./service";
import { Verdict } from "./verdict";

/** Each list is short at first, so that no kind of trouble pushes the others out of sight. */
const usualLimit = 5;

export function AttentionView() {
  const [query] = useQuery();
  const request = { query: { limit: Number(query.get("limit")) || usualLimit } };
  const poll = usePoll("/attention", request);

  // A forecast takes longer, and must not take a core from the first answer.
  const enabled = poll.data !== undefined;
  const forecast = usePoll("/forecast/summary", request, { every: 10_000, enabled });

  return (
    <Page title="Attention">
      <Loaded poll={poll} what="what needs attention">
        {(attention) => (
          <>
            <Verdict attention={attention} forecast={forecast} />
            <ServiceNotices attention={attention} />
            <Failures attention={attention} />
            <LateRuns late={attention.late} />
            {forecast.data && <ComingTroubles forecast={forecast.data} />}
            {attention.projects.length > 0 && (
              <div class="attention-pair">
                <Progress dates={attention.dates} />
                <Outlook poll={forecast} />
              </div>
            )}
            <PausedJobs paused={attention.paused} />
            <RunningRuns running={attention.running} />
            <WaitingRuns waiting={attention.waiting} />
            <OlderRuns older={attention.older} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
