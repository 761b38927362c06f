"""A renaming is whole, or is refused with its reason."""

from client import Refused
from editing import CAPABLE, PROJECT, SETTINGS, EditingTest, job, text_in


class Rename(EditingTest):
    def rename(self, name, piece, new_name):
        return self.ask("rename", name, piece, newName=new_name)

    def assert_refused(self, name, piece, new_name, reason):
        with self.subTest(reason):
            with self.assertRaisesRegex(Refused, reason) as refusal:
                self.rename(name, piece, new_name)
            self.assertEqual(refusal.exception.code, -32803)

    def test_a_product_is_renamed_however_each_job_writes_its_date(self):
        users = {
            "week.pbc": job("week", 'require (1..7).map { |n| "sales_#{date_sub(_date_, n)}" }'),
            "late.pbc": job("late", "require ['sales_#{_date_}']").replace("\n", "\r\n"),
            "sum.pbc": job("sum", "require ['sales_' + _date_]"),
            "kept.pbc": 'wanted = "sales_#{_date_}"\n' + job("kept", "require [wanted]"),
            "template.erb": job("<%= name %>", 'require ["sales_<%= day %>"]'),
        }
        others = {
            "imports.pbc": "import_erb_config 'template.erb', name: 'erb', day: _date_\n",
            "other.pbc": job("other", 'produce ["sales_eu_#{_date_}"]', "# sales_#{_date_}"),
        }
        files = {**PROJECT, **users, **others}
        self.start(files, CAPABLE)

        prepared = self.ask("prepareRename", "report.pbc", "sales_#{bef|ore}")
        self.assertEqual(text_in(files["report.pbc"], prepared["range"]), "sales")
        self.assertEqual(prepared["placeholder"], "sales")

        edit = self.rename("sales.pbc", '"sa|les_', "revenue")
        for spelling in ("revenue_", "revenue_#{_date_}"):
            self.assertEqual(self.rename("sales.pbc", '"sa|les_', spelling), edit)

        self.apply(edit)
        expected = {
            it: files[it].replace("sales_", "revenue_")
            for it in ["sales.pbc", "report.pbc", *users]
        }
        self.assertEqual(self.texts, expected)
        self.assertEqual(self.findings(), {})

    def test_the_products_of_a_loop_are_renamed_together(self):
        loop = """%w[a b].each { |it| sh { name it; produce ["load_#{it}"]; commands 'true' } }"""
        self.start({"loop.pbc": loop, "user.pbc": job("user", "require %w[load_a load_b]")})

        self.assert_refused("user.pbc", "lo|ad_a", "x", "loop.pbc:1 is computed")

        self.apply(self.rename("loop.pbc", "lo|ad_", "fetch"))
        self.assertIn("%w[fetch_a fetch_b]", self.text("user.pbc"))
        self.assertEqual(self.findings(), {})

    def test_refusals(self):
        self.start({**PROJECT, "pwc.toml": 'external_products = ["feed_*"]\n' + SETTINGS})
        sales = ("sales.pbc", '"sa|les_')

        self.assert_refused(*sales, "feed", "from outside")
        self.assert_refused(*sales, 'a"; exit; "', "only letters")
        self.assert_refused(*sales, "", "only letters")
        self.assert_refused("sales.pbc", "comm|ands", "x", "only a PBC job's product")
        self.assert_refused("report.pbc", "hd|fs:", "x", "says where data is")

        self.send("a.pbc", job("a", 'produce ["taken_#{_date_}"]', "require ['feed_x']"))
        self.assert_refused(*sales, "taken", "`taken_{date}` is in use already, at a.pbc:3")
        self.assert_refused("a.pbc", "fe|ed_x", "x", "made outside the project")

        self.send("a.pbc", "t = 'sales'\n" + job("a", 'require ["#{t}_#{_date_}"]', "param t: t"))
        self.assert_refused(*sales, "x", "a.pbc:4 is computed")

        self.send("a.pbc", 'sh { require ["sales_#{_date_}"')
        self.assert_refused(*sales, "x", "a.pbc:1 has an error")

        self.send("a.pbc", "")
        self.send("macros.rb", "raise 'no'")
        self.assert_refused(*sales, "x", "macros.rb:1 has an error")

    def test_a_dataset_changes_its_name_and_never_its_path(self):
        self.start()
        cursor = ("count/coordinator.xml", '"lo|gs"')

        self.assert_refused(*cursor, "9 lives", "a letter")
        self.apply(self.rename(*cursor, "clicks"))

        names = ["datasets.xml", "collect/coordinator.xml", "count/coordinator.xml"]
        self.assertEqual(
            self.texts, {it: PROJECT[it].replace('"logs"', '"clicks"') for it in names}
        )
        self.assertEqual(self.findings(), {})

        second = PROJECT["datasets.xml"].removeprefix("<datasets>")
        self.replace("datasets.xml", "</datasets>", second)
        self.assert_refused("datasets.xml", '"cli|cks"', "logs", "a dataset `logs` already")

        self.replace("count/coordinator.xml", "</action>", "</action")
        self.assert_refused("datasets.xml", '"cli|cks"', "views", "meant at count/coordinator.xml")
        self.replace("count/coordinator.xml", "</action", "</action>")

        self.replace("count/coordinator.xml", '"clicks"', '"${which}"')
        self.replace("count/job.properties", "queue=", "which=clicks\nqueue=")
        self.assert_refused("datasets.xml", '"cli|cks"', "views", "undeclared-dataset")
