import type { Schemas } from "../app/api";
import { useQuery, type Query } from "../app/address";
import { Button, Choice, DateStepper, formatCount, SearchField, StateBadge } from "../components";
import { statesByWorry, type Counts, type State } from "./counts";
import { dayChoices, noExceptions, noFilters, type Filters, type Settings } from "./settings";

export function DateControls(props: { settings: Settings; cells: Schemas["GridCells"] }) {
  const { days, until } = props.settings;
  const [, setQuery] = useQuery();

  // A second press may come before the answer to the first.
  const last = until || (props.cells.columns.at(-1)?.date ?? "");

  return (
    <div class="grid-dates">
      <DateStepper
        label="Last date"
        value={last}
        days={days}
        isLatest={until === ""}
        onChange={(date) => setQuery({ until: date, date: undefined })}
      />
      <Choice
        label="Days"
        value={days}
        options={dayChoices.map((count) => ({ id: count, title: `${count}d` }))}
        onChange={(count) => setQuery({ days: count })}
      />
    </div>
  );
}

export function JobControls(props: { settings: Settings; projects: string[]; areOpen: boolean }) {
  const { filters, grouping } = props.settings;
  const [, setQuery] = useQuery();

  return (
    <>
      <SearchField
        label="Search jobs and folders"
        placeholder="Filter jobs"
        value={filters.search}
        onChange={(search) => setQuery({ search, ...noExceptions })}
      />
      {props.projects.length > 1 && (
        <select
          aria-label="Project"
          value={filters.project}
          onChange={(event) => setQuery({ project: event.currentTarget.value })}
        >
          <option value="">All projects</option>
          {props.projects.map((project) => (
            <option key={project}>{project}</option>
          ))}
        </select>
      )}
      <Choice
        label="Folders"
        value={grouping === "off" ? "off" : props.areOpen ? "open" : "closed"}
        options={[
          { id: "closed", title: "Folders" },
          { id: "open", title: "Expanded" },
          { id: "off", title: "List" },
        ]}
        onChange={(folders) => setQuery({ folders, ...noExceptions })}
      />
    </>
  );
}

function Chip(props: {
  state: State | "late" | "paused";
  count: number | undefined;
  isOn: boolean;
  onToggle: () => void;
}) {
  if (!props.count && !props.isOn) {
    return null;
  }

  return (
    <button type="button" class="grid-chip" aria-pressed={props.isOn} onClick={props.onToggle}>
      <StateBadge state={props.state} /> {formatCount(props.count ?? 0)}
    </button>
  );
}

// The chips are the legend, the totals and the filters at once.
export function StateChips(props: { filters: Filters; counts: Counts; paused: number }) {
  const { filters, counts } = props;
  const { states, isLate, isPaused, date, search, project } = filters;
  const [, setQuery] = useQuery();

  const toggled = (state: State) =>
    states.includes(state) ? states.filter((other) => other !== state) : [...states, state];
  const setting = (changes: Query) => () => setQuery({ ...changes, ...noExceptions });

  return (
    <div class="grid-chips" role="group" aria-label="Show only">
      {statesByWorry.map((state) => (
        <Chip
          key={state}
          state={state}
          count={counts[state]}
          isOn={states.includes(state)}
          onToggle={setting({ state: toggled(state) })}
        />
      ))}
      <Chip
        state="late"
        count={counts.late}
        isOn={isLate}
        onToggle={setting({ late: isLate ? undefined : "true" })}
      />
      <Chip
        state="paused"
        count={props.paused}
        isOn={isPaused}
        onToggle={setting({ paused: isPaused ? undefined : "true" })}
      />
      {date && (
        <button type="button" class="grid-chip" aria-pressed onClick={setting({ date: undefined })}>
          on {date}
        </button>
      )}
      {(states.length > 0 || isLate || isPaused || date || search || project) && (
        <Button kind="quiet" small onClick={setting(noFilters)}>
          Clear filters
        </Button>
      )}
    </div>
  );
}
