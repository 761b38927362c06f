#!/usr/bin/env python3
"""Plant mistakes in random PBC files, and expect one finding for each, at its line.

    planted_mistakes_test.py PWC EXAMPLES [SEED]

Files are also cut off and damaged anywhere, which must never crash or hang the compiler.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

# The line that is to have a finding ends with this, which is taken off again.
MARK = "\N{DAGGER}"

# Each statement of a job has its sound forms, and then those with a mistake. `JOB` stands for the
# job's name, and `NEED` for that of an earlier job, whose product the job requires.
NAME = (
    ["name 'JOB'", 'name "JOB"', "name('JOB')"],
    ["name 'JOB†", 'name "JOB†', "name('JOB'†", "nme 'JOB'†", "name: 'JOB'†", "name 'JOB', 'b'†"]
    + ["name \N{LEFT DOUBLE QUOTATION MARK}JOB\N{RIGHT DOUBLE QUOTATION MARK}†", "name JOB†"],
)
PRODUCE = (
    ['produce ["JOB_#{_date_}"]', 'produce [\n  "JOB_#{_date_}",\n  "JOB_#{_date_}_copy",\n]'],
    [
        'produce "JOB_#{_date_}"†',
        'produce ["JOB_#{_date_}"†',
        'produce ["JOB_#{_date_}]†',
        'produce ["JOB_#{_date_"]†',
        'produce [†\n  "JOB_#{_date_}",\n  "JOB_#{_date_}_copy",',
        'produce [\n  "JOB_#{_date_}"†\n  "JOB_#{_date_}_copy",\n]',
        'produce†\n  "JOB_#{_date_}",\n  "JOB_#{_date_}_copy",\n]',
        'prodce ["JOB_#{_date_}"]†',
        'produce ["JOB_#{_dat_}"]†',
        "produce ['JOB_#{_date_.upcse}']†",
    ],
)
REQUIRE = (
    ['require ["NEED_#{_date_}"]', 'require(["NEED_#{date_sub(_date_, 1)}"])'],
    [
        'require ["unmade_JOB_#{_date_}"]†',
        'require ["NEED_#{date_sub(_date_)}"]†',
        'require ["NEED_#{date_sub(_date_, 1}"]†',
        'require ["NEED_#{_date_}"])†',
        'require "NEED_#{_date_}"†',
    ],
)
COMMANDS = (
    [
        'commands "echo #{_date_} JOB"',
        'commands "#{TOOL} JOB"',
        'commands "/bin/echo #{_date_}"',
        "commands ['echo one',\n          'echo two']",
        "commands <<-EOS\n  echo 'JOB' #{_date_}\n  echo done\nEOS",
        "commands <<~SQL\n  SELECT 1\n  FROM JOB\nSQL",
        'commands %w[a b].map { |word| "echo #{word}" }',
        "if _date_.end_with?('01')\n  commands 'echo first'\nelse\n  commands 'echo later'\nend",
        "text = 'echo JOB'\ncommands text.upcase",
        "begin\n  commands Integer('x')\nrescue ArgumentError\n  commands 'echo rescued'\nend",
        "say 'JOB'",
    ],
    [
        'comands "echo JOB"†',
        'commands "echo #{_date_} JOB†',
        'commands "echo #{date_subb(_date_, 7)}"†',
        'commands "echo #{TOOOL}"†',
        "commands 'echo it's JOB'†",
        "commands <<-EOS†\n  echo 'JOB' #{_date_}\n  echo done",
        "commands <<-EOS†\n  echo 'JOB'\nEOF",
        "commands <<~SQL\n  SELECT 1\n  FROM #{_date_†\nSQL",
        "commands %w[a b†",
        "commands ['echo one' 'echo two', ,]†",
        "commands [nil]†",
        "commands 'echo #{1 / 0}'†",
        "commands `date`†",
        "text = 1 + nil†\ncommands text.upcase",
        "text = 'echo JOB†\ncommands text.upcase",
        "list = []\nlist.psuh('echo')†\ncommands list.first.upcase",
        "if _date_.end_with?('01'†\n  commands 'echo first'\nelse\n  commands 'echo later'\nend",
        "if _date_.end_with?('01')†\n  commands 'echo first'",
        "if _date_.end_with?('01')\n  commands 'echo #{nil + 1}'†\nelse\n  commands 'true'\nend",
        "begin\n  commands Integer('x')†\nrescue TypeError\n  commands 'echo rescued'\nend",
        "say 'JOB', 'twice'†",
    ],
)
SETTING = (
    ["priority 5", "retrial 'count' => 3, 'interval' => 60", "param 'owner' => 'JOB'"],
    [
        "priority 'high'†",
        "priority 5 5†",
        "retrial 'count' => 3†\n        'interval' => 60",
        "start_after 10:30†",
        "start_after 'noon'†",
        "retrial 'count' => 3†",
        "param 'owner' => 'JOB'.upcse†",
        "param 'owner' => {'team' => 'JOB'†",
    ],
)

PREAMBLE = ["TOOL = 'true'", 'batch_macro(:say) { |word| commands "echo #{word}" }']


def indented(lines):
    return ["  " + line for line in lines]


class File:
    """A file of jobs, each statement of which has a mistake with the given chance."""

    def __init__(self, rng, name, chance):
        self.rng, self.name, self.chance = rng, name, chance
        self.jobs = []

        self.lines = list(PREAMBLE)
        for _ in range(rng.randint(2, 5)):
            self.lines += ["", *rng.choice([self.job, self.job, self.group, self.loop])()]

        # Ruby may take a literal that runs on, and pwc does too unless the file has a syntax error.
        marked = [line for line in self.lines if line.endswith(MARK)]
        if any("<<" in line or line.count('"') % 2 for line in marked):
            self.lines += ["", "last = = 1†"]

    def is_unlucky(self):
        return self.rng.random() < self.chance

    def block(self, head, body, parameters=""):
        opener, closer = self.rng.choice([("{", "}"), ("do", "end")])
        return [f"{head} {opener}{parameters}", *indented(body), closer]

    def job(self):
        name = f"{self.name}j{len(self.jobs)}x"
        kinds = [PRODUCE, COMMANDS, SETTING] + ([REQUIRE] if self.jobs else [])
        need = self.rng.choice(self.jobs or [""])
        self.jobs.append(name)

        forms = [self.rng.choice(kind[self.is_unlucky()]) for kind in [NAME, *kinds]]
        self.rng.shuffle(forms)
        body = "\n".join(forms).replace("JOB", name).replace("NEED", need)
        return self.damaged(self.block("sh", body.split("\n")))

    def damaged(self, lines):
        """A block may lack its closer, or have the wrong one."""
        if not self.is_unlucky():
            return lines

        if self.rng.random() < 0.7:
            return [lines[0] + MARK, *lines[1:-1]]
        return [*lines[:-1], ("end" if lines[-1] == "}" else "}") + MARK]

    def group(self):
        members = [line for _ in range(self.rng.randint(1, 3)) for line in self.job()]
        return self.damaged(self.block("job_group", ["priority 3", *members]))

    def loop(self):
        command = "comands word†" if self.is_unlucky() else "commands word"
        job = [f'name "{self.name}l{len(self.lines)}_#{{word}}"', command]
        return self.block("%w[a b c].each", self.block("sh", job), " |word|")

    def text(self):
        return "\n".join(self.lines).replace(MARK, "") + "\n"

    def planted(self):
        return [number for number, line in enumerate(self.lines, 1) if line.endswith(MARK)]


def check(pwc, texts):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pwc.toml").write_text('[dates]\nfirst = "2027-01-01"\nlast = "2027-03-01"\n')
        for name, text in texts.items():
            Path(folder, name).write_text(text, encoding="utf-8")

        command = [pwc, "check", ".", "--format", "json"]
        result = subprocess.run(command, cwd=folder, capture_output=True, check=False, timeout=600)

    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)


def test_planted_mistakes(pwc, rng):
    files = {f"f{n}.pbc": File(rng, f"f{n}", rng.choice([0, 0.03, 0.1])) for n in range(120)}
    findings = check(pwc, {name: file.text() for name, file in files.items()})

    wrong = 0
    for name, file in files.items():
        own = [finding for finding in findings if finding["file"] == name]
        found, planted = Counter(finding["line"] for finding in own), Counter(file.planted())
        if found != planted:
            wrong += 1
            print(f"{name}: missed {list(planted - found)}, unexpected {list(found - planted)}")
            print(*(f"{n:3} {line}" for n, line in enumerate(file.lines, 1)), sep="\n")
            print(*(f"{finding['line']}: {finding['message']}" for finding in own), sep="\n")

    assert wrong == 0, f"{wrong} files have other findings than were planted"
    assert len(findings) > 50, "too few mistakes were planted"


def test_damage(pwc, rng, examples):
    sources = [path.read_text(encoding="utf-8") for path in sorted(examples.rglob("*.pbc"))]
    sources += [File(rng, "f", 0.05).text() for _ in sources]
    texts = {}

    for number in range(300):
        text = rng.choice(sources)
        at = rng.randrange(len(text))
        if number % 3 == 0:
            text = text[:at]
        else:
            insertion = rng.choice(["", "", "\n", "end", "do", "<<-EOS", "#{", *"\"'[](){}|.,/\\"])
            text = text[:at] + insertion + text[at + rng.choice([0, 1, 1, 20]) :]
        texts[f"d{number}.pbc"] = text

    for finding in check(pwc, texts):
        assert finding["line"] <= texts[finding["file"]].count("\n") + 1, finding


def main():
    pwc, examples = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    rng = random.Random(int(sys.argv[3]) if len(sys.argv) > 3 else 1)

    test_planted_mistakes(pwc, rng)
    test_damage(pwc, rng, examples)


if __name__ == "__main__":
    main()
