import { useLayoutEffect, useMemo, useState } from "preact/hooks";

import { usePoll } from "../app/poll";
import { Button, counted, Duration, Loaded, Prose, sentence, Time } from "../components";
import { Canvas } from "./canvas";
import { LookBadge } from "./standings";
import { lookOfStep, mostNodes, nameOfTransition, pictureOf } from "./workflow_picture";
import type { Workflow } from "./workflow_picture";

/** The names are those of the steps that lead down to a sub-workflow, and of a node there. */
interface Place {
  inside: string[];
  node?: string;
}

/** A path has a number after the caller of a sub-workflow that was tried again. */
function placeOf(path: string | undefined): Place {
  const names = path ? path.split("/") : [];
  return { node: names.pop(), inside: names.map((name) => name.replace(/#\d+$/, "")) };
}

/** The first step to fail is the likeliest cause. Otherwise the run is where it has come to. */
function mostTelling({ nodes }: Workflow): number {
  const found = ["failed", "running", "waiting"].map((state) =>
    nodes.findIndex((node) => node.state === state),
  );
  return found.find((index) => index >= 0) ?? 0;
}

interface StepProps {
  workflow: Workflow;
  index: number;
  onChoose: (name: string) => void;
  onOpen: (name: string) => void;
}

function StepStrip({ workflow, index, onChoose, onOpen }: StepProps) {
  const node = workflow.nodes[index]!;
  const { step } = node;
  const note = step?.note ?? node.obstacle;

  return (
    <div class="graph-step" role="group" aria-label="The selected step">
      <div class="row">
        <strong>{node.name}</strong>
        <LookBadge look={lookOfStep(node)} />
        <span class="muted">{node.type ?? node.kind}</span>
        {step?.started && <Time value={step.started} seconds />}
        {step?.started && (step.finished ?? step.state === "running") && (
          <Duration from={step.started} to={step.finished} />
        )}
        {step && step.retries > 0 && <span>{counted(step.retries, "retry", "retries")}</span>}
        {node.calls_workflow && (
          <Button small icon="graph" onClick={() => onOpen(node.name)}>
            Show its steps
          </Button>
        )}
      </div>
      {note && (
        <p class="graph-note">
          <Prose text={sentence(note)} />
        </p>
      )}
      <ul class="graph-transitions small">
        {workflow.edges
          .filter(({ from }) => from === index)
          .map((edge, position) => (
            <li key={position}>
              <span class="muted">{nameOfTransition(workflow, edge)}</span>{" "}
              {edge.condition && <code>{edge.condition}</code>}
              <Button
                small
                kind="quiet"
                icon="right"
                onClick={() => onChoose(workflow.nodes[edge.to]!.name)}
              >
                {workflow.nodes[edge.to]!.name}
              </Button>
              {edge.is_taken && "(taken)"}
            </li>
          ))}
      </ul>
    </div>
  );
}

interface StepsProps {
  workflow: Workflow;
  place: Place;
  setPlace: (place: Place) => void;
  onSelect: Props["onSelect"];
}

function Steps({ workflow, place, setPlace, onSelect }: StepsProps) {
  const { nodes } = workflow;
  const chosen = nodes.findIndex(({ name }) => name === place.node);
  const index = chosen < 0 ? mostTelling(workflow) : chosen;

  const picture = useMemo(
    () => ({
      ...pictureOf(workflow, index),
      subject: "steps",
      selected: workflow.nodes[index]?.name,
    }),
    [workflow, index],
  );

  function choose(name: string) {
    setPlace({ ...place, node: name });

    const step = nodes.find((node) => node.name === name)?.step;
    if (step) {
      onSelect?.(step.path);
    }
  }

  function open(name: string) {
    if (nodes.find((node) => node.name === name)?.calls_workflow) {
      setPlace({ inside: [...place.inside, name] });
    }
  }

  if (nodes.length === 0) {
    return <p class="muted">No plan has this run any more, so its workflow cannot be drawn.</p>;
  }

  return (
    <div class="graph-workflow">
      <Canvas
        label="The workflow. Arrow keys lead from step to step, and Enter selects one."
        picture={picture}
        isInScrollingPage
        onChoose={choose}
        onOpen={open}
      />
      {nodes.length > mostNodes && (
        <p class="graph-hint muted small">
          Of {counted(nodes.length, "node")}, the {mostNodes} around the selected one are drawn.
        </p>
      )}
      <StepStrip workflow={workflow} index={index} onChoose={choose} onOpen={open} />
    </div>
  );
}

function OneWorkflow({
  id,
  date,
  ...rest
}: Pick<Props, "id" | "date"> & Omit<StepsProps, "workflow">) {
  const poll = usePoll("/runs/{id}/workflow", {
    path: { id },
    query: { date, inside: rest.place.inside },
  });

  return (
    <Loaded poll={poll} what="the workflow">
      {(workflow) => <Steps workflow={workflow} {...rest} />}
    </Loaded>
  );
}

interface Props {
  id: string;
  date?: string;
  /** This is the path of a step, as in the rows of `status`. */
  selected?: string;
  /** This is called when the user chooses a step that has begun. */
  onSelect?: (path: string) => void;
}

/** Draws the workflow of a coordinator's action, with the way that the run has taken. */
export function WorkflowGraph({ id, date, selected, onSelect }: Props) {
  const [place, setPlace] = useState(() => placeOf(selected));
  useLayoutEffect(() => setPlace(placeOf(selected)), [selected]);

  const { inside } = place;
  const goUp = (depth: number) => setPlace({ inside: inside.slice(0, depth), node: inside[depth] });

  return (
    <div class="stack">
      {inside.length > 0 && (
        <nav class="row" aria-label="Sub-workflows">
          {["Workflow", ...inside.slice(0, -1)].map((name, depth) => (
            <Button key={depth} small icon="left" onClick={() => goUp(depth)}>
              {name}
            </Button>
          ))}
          <strong>{inside.at(-1)}</strong>
        </nav>
      )}
      <OneWorkflow key={inside.join("/")} {...{ id, date, place, setPlace, onSelect }} />
    </div>
  );
}
