"""Hovers give values for the next run, and never a secret."""

import re

from editing import CAPABLE, PROJECT, SETTINGS, EditingTest, job, pom, position_at


class Hover(EditingTest):
    def hover(self, name, piece):
        found = self.ask("hover", name, piece)
        return found and found["contents"]["value"]

    def test_a_need_has_its_value_its_producer_and_the_next_runs(self):
        self.start()

        self.assertEqual(
            self.hover("report.pbc", "sal|es_"),
            """\
requires sales_{date-1}
  = sales_2089-12-31  (for 2090-01-01)
produced by sh_sales_{date}

next runs:
  sh_report_2090-01-01  due 2090-01-02T00:00Z
  sh_report_2090-01-02  due 2090-01-03T00:00Z
  sh_report_2090-01-03  due 2090-01-04T00:00Z""",
        )
        self.assertEqual(
            self.hover("count/coordinator.xml", "<da|ta-in"),
            """\
requires hdfs://cluster/data/logs/{date}
  = hdfs://cluster/data/logs/2090-01-01  (for 2090-01-01T00:00Z)
produced by collect

next runs:
  count@1  due 2090-01-01T00:00Z""",
        )

    def test_values(self):
        self.start()
        logs = "hdfs://cluster/data/logs/2090-01-01  (for 2090-01-01T00:00Z)"

        for name, piece, expected in [
            ("report.pbc", "bef|ore =", "before = 2089-12-31  (for 2090-01-01)\n"),
            ("report.pbc", "date_|sub", "= 2089-12-31  (for 2090-01-01)\n"),
            ("report.pbc", "s|h {", "next runs:\n  sh_report_2090-01-01"),
            ("count/workflow.xml", "${fol|der}", f"folder = {logs}\nset at count/coordinator.xml:"),
            (
                "count/workflow.xml",
                "${qu|eue}",
                "queue = count_queue\nset at count/job.properties:4",
            ),
            ("count/coordinator.xml", "coord:data|In", f"coord:dataIn(string)\n= {logs}"),
            ("count/coordinator.xml", "fol|der<", f"folder = {logs}"),
            ("count/coordinator.xml", "freq|uency", "next runs:\n  count@1"),
            ("count/job.properties", "ap|ps=", "apps = hdfs://cluster/apps"),
            ("count/job.properties", "}/co|unt", "application.path = hdfs://cluster/apps/count"),
            ("datasets.xml", "${YE|AR}", f"= {logs}"),
        ]:
            with self.subTest(piece):
                self.assertIn(expected, self.hover(name, piece))

        self.assertIsNone(self.hover("count/workflow.xml", "<o|k"))

    def test_the_sample_date_follows_the_calendar_and_the_branches(self):
        text = "#interval 0 0 * * 1\nif _date_ >= '2090-02-01'\n  late = _date_\nend\n" + job("a")
        self.start({"pwc.toml": SETTINGS, "a.pbc": text})

        self.assertIn(
            "sh_a_2090-01-02  due 2090-01-03T00:00Z\n  sh_a_2090-01-09",
            self.hover("a.pbc", "#in|terval"),
        )
        self.assertIn("late = 2090-02-06", self.hover("a.pbc", "la|te ="))

    def test_a_job_that_has_ended_shows_its_last_runs(self):
        self.start({"pwc.toml": SETTINGS.replace("2090", "2010"), "a.pbc": job("a")})

        self.assertRegex(self.hover("a.pbc", "s|h"), r"^last runs:\n(.*\n){2}  sh_a_2010-03-31 .*$")

    def test_markdown_cannot_be_broken_out_of(self):
        self.start({"a.pbc": "text = '``` <b>'\n"}, CAPABLE)

        self.assertEqual(self.hover("a.pbc", "te|xt"), "````text\ntext = ``` <b>\n````")

    def test_a_products_url_is_shown_without_its_password(self):
        url = '["ftp://etl:pa55word@files/#{_date_}"]'
        self.start(
            {**PROJECT, "a.pbc": job("a", f"produce {url}"), "b.pbc": job("b", "require ['']")}
        )

        shown = self.hover("a.pbc", "f|tp:")
        self.assertIn("= ftp://etl:***@files/2090-01-01", shown)
        self.assertNotIn("pa55word", shown)

        offered = str(self.ask("completion", "b.pbc", "['|']"))
        self.assertIn("sales_", offered)
        self.assertNotIn("pa55word", offered)

    def test_no_place_shows_a_secret(self):
        files = {
            **PROJECT,
            "pwc.toml": SETTINGS.replace("region =", 'API_TOKEN = "tok3n-abc"\nregion ='),
            "count/job.properties": PROJECT["count/job.properties"].replace(
                "count_queue",
                "jdbc:mysql://db/x?password=url5ecret\ndb_password=hunter22\nmode=-p${db_password}",
            ),
            "lost.properties": "oozie.wf.application.path=gone\npassword=l0st-one\nboth=a-${password}\nbuilt=/a/${db.password}/b\n",
            "pom.xml": pom("<db.password>mav3nWord</db.password>"),
            "db.yml": "login:\n  user: etl\n  password: fromY4ml\n",
            "a.pbc": """\
password = 'opens3same'
copy = "-#{password}-"
turned = copy.reverse
again = turned
from_settings = ENV['API_TOKEN']
table = { 'secret' => 'inHash99' }
found = table['secret']
read = YAML.load_file('db.yml')['login'].values.last
sh { name 'a'; commands "mysql --password=typed1in #{found}" }
""",
        }
        self.start(files)

        shown = ""
        for name in ("a.pbc", "lost.properties", "count/job.properties", "count/workflow.xml"):
            for word in re.finditer(r"\w+", files[name]):
                position = position_at(files[name], word.start())
                place = {"textDocument": {"uri": self.uri(name)}, "position": position}
                shown += str(self.client.request("textDocument/hover", place))

        self.assertIn("copy = -***-", shown)
        self.assertNotRegex(
            shown,
            "tok3n|url5ecret|hunter22|l0st-one|opens3same|emas3snepo|inHash99|typed1in|fromY4ml|mav3n",
        )
