"""Small random projects in which folders pass through stages, as sources and as a model."""

import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta

# The jobs run from START to END, and the test plays the days between.
START, END = datetime(2015, 2, 1), datetime(2015, 5, 1)

FLAGS = ["_IMPORTED", "_SUCCESS", ""]

SETTINGS = """
[dates]
first = 2015-02-01
last = 2015-04-30

[properties]
nameNode = "hdfs://nn:8020"
"""

WORKFLOW = """<workflow-app xmlns="uri:oozie:workflow:1.0" name="app">
  <start to="end"/><end name="end"/>
</workflow-app>"""

# They all mean the same place. To PBC, the last is no URI.
ROOTS = ["hdfs://nn:8020/", "hdfs://nn/", "HDFS://NN//", "hdfs:/", "hdfs:///", "/"]


@dataclass(frozen=True)
class Folder:
    name: str

    # Between its instances, and between its paths. They differ where instances share a path.
    hours: int
    path_hours: int

    def path_at(self, time):
        return time - (time - START) % timedelta(hours=self.path_hours)


@dataclass
class Use:
    """Some instances of a folder, counted from the current one."""

    folder: Folder

    # None is any flag, as for a PBC product.
    flag: str | None

    first: int = 0
    last: int = 0

    # One of "required", "latest", and "optional", for which an outside feed will do.
    kind: str = "required"

    def paths(self, time):
        step = timedelta(hours=self.folder.hours)
        current = time - (time - START) % step
        return {
            (self.folder.name, self.folder.path_at(current + step * count))
            for count in range(self.first, self.last + 1)
        }

    def agrees_with(self, other):
        return None in (self.flag, other.flag) or self.flag == other.flag


@dataclass
class Job:
    name: str
    is_batch: bool
    hours: int
    product: Use
    needs: list[Use] = field(default_factory=list)

    def runs(self):
        step = timedelta(hours=self.hours)
        for count in range(-((START - END) // step)):
            time = START + step * count
            name = f"sh_{self.name}_{time:%F}" if self.is_batch else f"{self.name}@{count + 1}"
            yield Run(self, name, time)


@dataclass
class Run:
    job: Job
    id: str
    time: datetime


class Project:
    def __init__(self, seed):
        self.random = random.Random(seed)
        grains = [(24, 24), (24, 24), (24, 24), (6, 6), (6, 6), (6, 24)]
        self.folders = [Folder(name, *self.random.choice(grains)) for name in "abc"]

        self.jobs = []
        for number in range(self.random.randint(3, 6)):
            self.jobs.append(self.job(f"job{number}"))

        # A PBC job can name a flag's file only if some dataset declares that flag.
        coordinators = [job for job in self.jobs if not job.is_batch]
        declared = {use.flag for job in coordinators for use in [job.product, *job.needs]}
        for job in self.jobs:
            for use in [job.product, *job.needs] if job.is_batch else []:
                use.flag = use.flag if use.flag and use.flag in declared else None

    def job(self, name):
        folder = self.random.choice(self.folders)
        is_batch = folder.hours == 24 and self.random.random() < 0.3
        hours = 24 if is_batch else self.random.choice([folder.hours] * 9 + [48])

        job = Job(name, is_batch, hours, Use(folder, self.flag(is_batch)))
        for _ in range(self.random.choice([0, 1, 1, 1, 2])):
            job.needs.append(self.need(job))
        return job

    def flag(self, is_batch):
        return None if is_batch and self.random.random() < 0.7 else self.random.choice(FLAGS)

    def need(self, job):
        source = self.random.choice([*self.jobs, job]).product
        folder = source.folder if self.random.random() < 0.7 else self.random.choice(self.folders)
        is_declared = source.flag is not None and self.random.random() < 0.6
        flag = source.flag if is_declared and not job.is_batch else self.flag(job.is_batch)

        last = self.random.choice([0] * 8 + [-1, -1, -2, 1])
        first = last - self.random.choice([0, 0, 0, 3])
        kind = self.random.choice(["required"] * 8 + ["latest", "optional"])
        return Use(folder, flag, first, last, "required" if job.is_batch else kind)

    def files(self):
        files = {"pwc.toml": SETTINGS, "app/workflow.xml": WORKFLOW}
        for job in self.jobs:
            if job.is_batch:
                files[f"{job.name}.pbc"] = self.batch(job)
            else:
                files[f"{job.name}.xml"] = self.coordinator(job)
        return files

    def batch(self, job):
        lines = [f"name '{job.name}'", "commands 'true'", f"produce {self.names(job.product)}"]
        lines += [f"require {self.names(need)}" for need in job.needs]
        return "sh {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"

    def names(self, use):
        # Only a coordinator can tell PBC which cluster a URI without a host is on.
        has_name_node = not all(job.is_batch for job in self.jobs)
        root = self.random.choice(ROOTS[:-1] if has_name_node else ROOTS[:3])
        end = f"/{use.flag}" if use.flag else self.random.choice(["", "/"])

        names = []
        for count in range(use.first, use.last + 1):
            days, hour = divmod(count * use.folder.hours, 24)
            path = f"#{{date_add(_date_, {days})}}"
            path += f"/{hour:02}" if use.folder.path_hours < 24 else ""
            names.append(f'"{root}{use.folder.name}/{path}{end}"')
        return f"[{', '.join(names)}]"

    def coordinator(self, job):
        uses = {f"in{number}": need for number, need in enumerate(job.needs)}
        logic = [f'<data-in dataset="{name}"/>' for name in uses]

        for number, need in enumerate(job.needs):
            if need.kind == "optional":
                uses["spare"] = Use(Folder("outside", 24, 24), "_SUCCESS")
                logic[number] = f'<or>{logic[number]}<data-in dataset="spare"/></or>'

        datasets = [self.dataset(name, use) for name, use in (uses | {"out": job.product}).items()]
        inputs = "\n".join(self.event("data-in", name, use) for name, use in uses.items())
        has_logic = "spare" in uses

        return f"""<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="{job.name}"
            frequency="${{coord:hours({job.hours})}}" timezone="UTC"
            start="{START:%FT%H:%MZ}" end="{END:%FT%H:%MZ}">
          <datasets>{"".join(datasets)}</datasets>
          {f"<input-events>{inputs}</input-events>" if uses else ""}
          {f"<input-logic><and>{''.join(logic)}</and></input-logic>" if has_logic else ""}
          <output-events>{self.event("data-out", "out", job.product)}</output-events>
          <action><workflow><app-path>app</app-path></workflow></action>
        </coordinator-app>"""

    def dataset(self, name, use):
        path = "${YEAR}-${MONTH}-${DAY}" + ("/${HOUR}" if use.folder.path_hours < 24 else "")
        uri = f"{self.random.choice(ROOTS)}{use.folder.name}/{path}{self.random.choice(['', '/'])}"

        return f"""
            <dataset name="{name}" frequency="${{coord:hours({use.folder.hours})}}"
                     initial-instance="2015-01-01T00:00Z" timezone="UTC">
              <uri-template>{uri}</uri-template><done-flag>{use.flag}</done-flag>
            </dataset>"""

    @staticmethod
    def event(element, name, use):
        if use.kind == "latest":
            instances = "<instance>${coord:latest(0)}</instance>"
        elif use.first == use.last:
            instances = f"<instance>${{coord:current({use.last})}}</instance>"
        else:
            instances = (
                f"<start-instance>${{coord:current({use.first})}}</start-instance>"
                f"<end-instance>${{coord:current({use.last})}}</end-instance>"
            )
        return f'<{element} name="{name}" dataset="{name}">{instances}</{element}>'
