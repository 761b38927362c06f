"""Random workflows of nested forks, and a plain model of how Oozie runs them."""

import itertools
from collections import Counter
from dataclasses import dataclass

from workflows import action, decision, fork, join

DATA = "hdfs://nn/data"

# Error paths that leave their forks are what is to be tried, and Oozie's own check refuses some.
SETTINGS = f"""
[properties]
"oozie.wf.validate.ForkJoin" = "false"

[mounts]
"{DATA}" = "data"
"""


@dataclass
class Node:
    kind: str

    # An action's ok and error, a decision's case and default, or a fork's paths.
    targets: list

    # Whether an action fails, or a decision takes its default.
    takes_second: bool = False

    # Where a fork's paths meet.
    meeting: str | None = None


class RandomWorkflow:
    """Each action that runs leaves a file of its name in `data/NAME/`."""

    def __init__(self, name, random):
        self.name = name
        self.random = random
        self.numbers = itertools.count()
        self.nodes = {}
        self.failure_rate = random.choice([0.05, 0.15, 0.3])
        self.start = self.add_fork(self.add_action("end", []), [], depth=0)

    def add(self, kind, targets, takes_second=False):
        name = f"{kind}{next(self.numbers)}"
        self.nodes[name] = Node(kind, targets, takes_second)
        return name

    def add_action(self, after, handlers):
        error = self.random.choice(["fail", after, *handlers, *handlers[-2:]])
        return self.add("action", [after, error], self.random.random() < self.failure_rate)

    def add_fork(self, after, handlers, depth):
        """A fork that comes straight before a join has none of its own."""
        meeting = after if after.startswith("join") else self.add("join", [after])

        # The paths share two handlers: one gives up, and one goes on to the join.
        handlers = [*handlers, self.add_action("fail", []), self.add_action(meeting, [])]
        count = self.random.randint(2, 3)
        name = self.add("fork", [self.add_path(meeting, handlers, depth) for _ in range(count)])
        self.nodes[name].meeting = meeting
        return name

    def add_path(self, after, handlers, depth):
        if depth < 2 and self.random.random() < 0.3:
            return self.add_fork(after, handlers, depth + 1)

        for _ in range(self.random.randint(1, 2)):
            roll = self.random.random()
            if roll < 0.25 and depth < 2:
                after = self.add_fork(self.add_action(after, handlers), handlers, depth + 1)
            elif roll < 0.45:
                ways = [self.add_action(after, handlers), after]
                after = self.add("decision", ways, self.random.random() < 0.5)
            else:
                after = self.add_action(after, handlers)
        return after

    def xml_of(self, name, node):
        if node.kind == "fork":
            return fork(name, *node.targets)
        if node.kind == "join":
            return join(name, *node.targets)

        first, second = node.targets
        path = f"{DATA}/absent" if node.takes_second else DATA
        if node.kind == "decision":
            return decision(name, second, **{first: f"fs:exists('{path}')"})

        commands = f'<touchz path="{DATA}/{self.name}/{name}"/>'
        if node.takes_second:
            commands += f'<chmod path="{path}" permissions="755"/>'
        return action(name, f"<fs>{commands}</fs>", ok=first, error=second)

    def xml(self):
        nodes = "\n".join(self.xml_of(name, node) for name, node in self.nodes.items())
        return f"""<workflow-app xmlns="uri:oozie:workflow:0.5" name="w">
          <start to="{self.start}"/>{nodes}
          <kill name="fail"><message>failed</message></kill><end name="end"/></workflow-app>"""

    def model(self):
        """Whether it succeeds, and the actions that run if a failure stops no other path.

        As in Oozie, each path knows the forks that it is in, a join counts the paths of the
        innermost, and to enter any other node twice fails the workflow. The paths of a fork that
        come to the join of an outer one are one of that fork's paths.
        """
        entered, arrivals, endings = set(), Counter(), set()
        paths = [(self.start, ())]

        while paths:
            name, forks = paths.pop(self.random.randrange(len(paths)))
            node = self.nodes.get(name)

            if node is None or name in entered:
                endings.add(name)
            elif node.kind == "join":
                arrivals[name, forks] += 1
                if arrivals[name, forks] == len(self.nodes[forks[-1]].targets):
                    is_shared = any(self.nodes[outer].meeting == name for outer in forks[:-1])
                    paths.append((name if is_shared else node.targets[0], forks[:-1]))
            elif node.kind == "fork":
                paths += [(target, (*forks, name)) for target in node.targets]
            else:
                entered.add(name)
                paths.append((node.targets[node.takes_second], forks))

        return endings == {"end"}, {name for name in entered if name.startswith("action")}
