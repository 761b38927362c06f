import type { Schemas } from "../app/api";
import { Command, CopyButton, counted, Notice, Section, sentence } from "../components";

export function Commands({ definition }: { definition: Schemas["RunDetailsDefinition"] }) {
  const { commands, problem, workflow } = definition;
  const source = `${definition.file}:${definition.line}`;
  const left = definition.command_count - commands.length;

  // A workflow's lines are one listing, with comments for its steps.
  const blocks = workflow && commands.length > 0 ? [commands.join("\n")] : commands;

  return (
    <Section
      title="Commands"
      hint="As the plan has them now. A secret shows as its variable."
      actions={
        <span class="run-source">
          <code>{source}</code>
          <CopyButton text={source} label="Copy the source file and line" />
        </span>
      }
    >
      {problem && <Notice tone="bad">{sentence(problem)}</Notice>}
      {!problem && blocks.length === 0 && <p class="muted">It has no commands.</p>}
      {blocks.map((text, index) => (
        <Command key={index} text={text} />
      ))}
      {left > 0 && (
        <p class="muted">
          And {counted(left, "more line")}. <code>pwc-run run --dry-run</code> prints them all.
        </p>
      )}
    </Section>
  );
}
