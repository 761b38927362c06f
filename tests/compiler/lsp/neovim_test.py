"""Real Neovim drives the server, with the set-up that pwc ships."""

import json
import os
import subprocess
from pathlib import Path

from editing import PROJECT, PWC, EditingTest

HERE = Path(__file__).resolve().parent
SET_UP = HERE.parents[2] / "examples" / "editors" / "neovim" / "pwc.lua"


class Neovim(EditingTest):
    def test_a_session(self):
        self.write(PROJECT)
        home = str(self.root.parent)
        environment = {
            **os.environ,
            "PATH": f"{PWC.parent}:{os.environ['PATH']}",
            **{f"XDG_{kind}_HOME": home for kind in ("CACHE", "CONFIG", "DATA", "STATE")},
        }

        command = [
            "nvim",
            "--headless",
            "-n",
            "-i",
            "NONE",
            "-u",
            SET_UP,
            "-S",
            HERE / "session.lua",
        ]
        ran = subprocess.run(
            command,
            cwd=self.root,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

        self.assertEqual(ran.returncode, 0, ran.stderr)
        self.assertEqual(
            json.loads(ran.stdout),
            {
                "finding": 'unresolved-product at "salez_#{_date_}"',
                "fixed": True,
                "producer": 'sales.pbc:   produce ["sales_#{_date_}"]',
                "renamed": ['  produce ["revenue_#{_date_}"]', True],
                "setting": "job.properties: queue=count_queue",
                "hover": "queue = count_queue",
                "completions": ["queue"],
                "servers": 1,
            },
        )
        self.assertEqual(self.text("report.pbc"), PROJECT["report.pbc"])
