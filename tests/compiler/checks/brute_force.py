"""What is wrong with a project, found by listing every run of every date."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from random_project import FIRST, LAST, Job, shifted

# No name lies further than this from its run.
REACH = 40


@dataclass(eq=False)
class Run:
    job: Job
    time: datetime

    @cached_property
    def day(self):
        return self.time.date()


def runs_of(project, first, last):
    runs = [Run(job, time) for job in project.jobs for time in job.times(first, last)]
    return sorted(runs, key=lambda run: run.time)


def makers_of(runs):
    makers = defaultdict(list)
    for run in runs:
        for product in run.job.products:
            for name in product.at(run.time):
                makers[name].append(run)
    return makers


def needs_of(run):
    for need in run.job.needs:
        for name in need.at(run.time):
            yield (run.job.file, need.line), name, need.is_undated


def comes_round_from_before_range(makers):
    """Whether a name is made in the first year and in the last, as one without a year is."""
    return makers[0].day < shifted(FIRST, 366) and makers[-1].day > shifted(LAST, -366)


def without_own(consumer, name, producers):
    """A run that writes data again waits for the other runs that make it, if there are any."""
    is_rewritten = consumer in producers or consumer.job.file.endswith(".xml")
    if not name.startswith("hdfs:") or not is_rewritten:
        return producers

    others = [run for run in producers if run.job is not consumer.job or run.time < consumer.time]
    return others or producers


def components_of(edges):
    """Maps each node to a member of its strongly connected component, by Kosaraju's method."""
    order, seen = [], set()
    for root in edges:
        stack = [] if root in seen else [(root, iter(edges[root]))]
        seen.add(root)
        while stack:
            node, rest = stack[-1]
            unseen = next((target for target in rest if target not in seen), None)
            if unseen is None:
                order.append(stack.pop()[0])
            else:
                seen.add(unseen)
                stack.append((unseen, iter(edges[unseen])))

    sources = defaultdict(list)
    for node, targets in edges.items():
        for target in targets:
            sources[target].append(node)

    components = {}
    for root in reversed(order):
        pending = [root]
        while pending:
            node = pending.pop()
            if node not in components:
                components[node] = root
                pending += sources[node]
    return components


class Expansion:
    def __init__(self, project):
        self.project = project
        self.runs = runs_of(project, FIRST, LAST)
        self.makers = makers_of(self.runs)

        # For each run, the runs that it waits for, each with the lines that say so.
        self.waits = {run: defaultdict(set) for run in self.runs}
        for run in self.runs:
            for place, name, is_undated in needs_of(run):
                for producer in without_own(run, name, self.producers(name, run.day, is_undated)):
                    self.waits[run][producer].add(place)

    def producers(self, name, day, is_undated):
        makers = self.makers.get(name, [])
        count = bisect_right(makers, day, key=lambda run: run.day)

        if count == 0 and makers and comes_round_from_before_range(makers):
            return []
        if count == 0:
            return [run for run in makers[:10] if run.day == makers[0].day]

        # A cycle cannot reach further back, and a weekday's name has years of producers.
        recent = makers[max(0, count - 2 * REACH) : count]
        return [run for run in recent if not is_undated or run.day == recent[-1].day]

    def duplicate_ids(self):
        """The lines that name a run whose id another has too."""
        holders = defaultdict(list)
        for run in self.runs:
            holders[run.job.id.at(run.time)[0]].append((run.job.file, run.job.id.line))
        return {place for places in holders.values() if len(places) > 1 for place in places}

    def cycles(self):
        """For each knot of runs that wait for each other, the lines that tie it."""
        components = components_of(self.waits)
        knots = defaultdict(set)
        for run, producers in self.waits.items():
            for producer, places in producers.items():
                if components[producer] is components[run]:
                    knots[components[run]] |= places
        return {frozenset(places) for places in knots.values()}

    def waits_far_ahead(self):
        """Whether some run waits, through others, for one that is a hundred days later."""
        seen = set()
        for root in self.runs:
            pending = [root]
            while pending:
                run = pending.pop()
                if (run.day - root.day).days > 100:
                    return True
                if run not in seen:
                    seen.add(run)
                    pending += self.waits[run]
        return False

    def unresolved(self):
        """The lines that must be reported, and those that may be.

        They differ only in what happens next to an edge of the date range or of a producer's life.
        """
        made_if_endless = makers_of(runs_of(self.project, shifted(FIRST, -99), shifted(LAST, 99)))
        lives = self.lives_of_data()
        certain, possible = set(), set()

        for run in self.runs:
            for place, name, _ in needs_of(run):
                if name in self.makers:
                    continue

                if name.startswith("hdfs:"):
                    spans = lives[template_of(name)]
                    if any(first < name < last for first, last, _, _ in spans):
                        possible.add(place)
                    if any(first < name < last for _, _, first, last in spans):
                        certain.add(place)
                elif name not in made_if_endless:
                    possible.add(place)
                    if shifted(FIRST, 2 * REACH) < run.day < shifted(LAST, -2 * REACH):
                        certain.add(place)
        return certain, possible

    def lives_of_data(self):
        """By URI template: each producer's first and last names, then two that are well inside."""
        names = defaultdict(list)
        for name, makers in self.makers.items():
            for run in makers:
                names[template_of(name), run.job.file].append(name)

        lives = defaultdict(list)
        for (template, _), made in names.items():
            made.sort()
            inner = made[2:-2] or made[:1]
            lives[template].append((made[0], made[-1], inner[0], inner[-1]))
        return lives


def template_of(name):
    return "".join(character for character in name if not character.isdigit())
