"""Two projects in one store, of which the second needs what the first makes, on either store."""

from console_harness import DATE, READER, ConsoleCase, coordinator
from workers import WorkerCase, sh, workflow

NEXT = "2015-04-02"
LOAD, REPORT = f"sh_load_{NEXT}", f"sh_report_{NEXT}"

# MySQL's usual collations would take these two for one job.
FEEDS = (
    sh("load", command=f"echo loading; case $PWC_JOB_ID in *{NEXT}) false; esac")
    + sh("cafe", command="true")
    + sh("CAFÉ", command="true")
)


def ids_of(answer):
    return [run["id"] for run in answer["runs"]]


def standings(entries):
    return {entry["node"]["name"]: entry["node"]["standing"] for entry in entries}


class OnSqlite(ConsoleCase, WorkerCase):
    def setUp(self):
        super().setUp()
        self.choose_store()
        self.build(FEEDS, 'project = "feeds"\nzone = "Asia/Tokyo"', "-o feeds.plan")

        self.write("p/app/coordinator.xml", coordinator("pulse"))
        self.write("p/app/workflow.xml", workflow("true"))
        settings = 'project = "reports"\nexternal_products = ["load_*"]'
        self.build(sh("report", ["load"], "true"), settings, "-o reports.plan")

        for plan in ("feeds", "reports"):
            self.runtime(f"register {plan}.plan {DATE},{NEXT}")
        self.finish(self.start(f"pwc-run worker --until-idle --store {self.address}"))
        self.console = self.start_console(f"--store {self.address}")

    def choose_store(self):
        pass

    def get(self, path, **values):
        return self.console.get(path, token=READER, **values)

    def test_the_grid_jobs_and_the_search_tell_them_apart(self):
        rows = self.get("/grid/jobs")
        projects = [rows["projects"][folder["project"]]["name"] for folder in rows["folders"]]

        cells = self.get("/grid/cells", days=1)
        [column] = cells["columns"]
        stretches = zip(column["lengths"], column["cells"], strict=True)
        states = [cells["cells"][cell] for length, cell in stretches for _ in range(length)]

        grid = zip(rows["names"], rows["job_folders"], states, strict=True)
        self.assertEqual(
            {name: (projects[folder], state) for name, folder, state in grid},
            {
                "sh_load_{date}": ("feeds", {"failed": 1}),
                "sh_cafe_{date}": ("feeds", {"succeeded": 1}),
                "sh_CAFÉ_{date}": ("feeds", {"succeeded": 1}),
                "sh_report_{date}": ("reports", {"waiting": 1}),
                "pulse": ("reports", {"succeeded": 1}),
            },
        )

        for name, project, zone, ids in [
            ("sh_CAFÉ_{date}", "feeds", "Asia/Tokyo", [f"sh_CAFÉ_{DATE}", f"sh_CAFÉ_{NEXT}"]),
            ("pulse", "reports", "UTC", ["pulse@1", "pulse@2"]),
        ]:
            job = self.get("/jobs/{name}", name=name)
            self.assertEqual((job["project"], job["zone"], ids_of(job)), (project, zone, ids))
        self.get("/jobs/{name}", status=404, name="sh_LOAD_{date}")

        self.assertEqual(ids_of(self.get("/search", text="cafe")), [f"sh_cafe_{NEXT}"])
        self.assertEqual(ids_of(self.get("/search", text="pulse@1")), ["pulse@1"])

    def test_a_need_is_followed_from_one_into_the_other(self):
        self.assertEqual(
            standings(self.get("/graph", run=LOAD)["nodes"]), {LOAD: "failed", REPORT: "waiting"}
        )
        self.assertEqual(
            standings(self.get("/graph", job="sh_load_{date}", date=DATE)["nodes"]),
            {"sh_load_{date}": "succeeded", "sh_report_{date}": "succeeded"},
        )

        upstream = self.get("/graph/neighbours", run=REPORT, side="upstream")["neighbours"]
        self.assertEqual(standings(upstream)[LOAD], "failed")

        [root] = self.get("/runs/{id}/why", id=REPORT)["roots"]
        self.assertEqual((root["run"]["id"], root["output"]), (LOAD, "loading"))

        [failure] = self.get("/attention")["failures"]["first"]
        self.assertEqual([run["id"] for run in failure["held_up"]["first"]], [REPORT])

        rerun = self.console.post("/runs/{id}/rerun", {"downstream": True}, id=f"sh_load_{DATE}")
        self.assertEqual(ids_of(rerun), [f"sh_load_{DATE}", f"sh_report_{DATE}"])


class OnMysql(OnSqlite):
    def choose_store(self):
        self.use_mysql()
