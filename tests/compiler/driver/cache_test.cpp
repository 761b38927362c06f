#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "compiler/backend/plan/plan_writer.h"
#include "compiler/diagnostics/print/print.h"
#include "compiler/driver/compile.h"
#include "compiler/ir/symbols.h"
#include "tests/compiler/driver/buffered_project.h"

namespace pwc::driver {
namespace {

constexpr const char* edited_root = "/pwc-cache-test";

std::string coordinator_named(const std::string& name, const std::string& workflow) {
  return fmt::format(
      R"(<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="{}" timezone="UTC"
           frequency="1440" start="2025-04-01T00:00Z" end="2025-05-01T00:00Z">
         <datasets><include>../datasets.xml</include></datasets>
         <input-events>
           <data-in name="in" dataset="logs"><instance>${{coord:current(0)}}</instance></data-in>
         </input-events>
         <action><workflow><app-path>{}</app-path></workflow></action>
       </coordinator-app>)",
      name, workflow);
}

std::string dataset_at(const std::string& uri) {
  return fmt::format(
      R"(<datasets>
         <dataset name="logs" frequency="1440" initial-instance="2015-01-01T00:00Z" timezone="UTC">
           <uri-template>{}/${{YEAR}}-${{MONTH}}-${{DAY}}</uri-template>
         </dataset>
       </datasets>)",
      uri);
}

std::string workflow_with(const std::string& argument) {
  return fmt::format(
      R"(<workflow-app xmlns="uri:oozie:workflow:0.5" name="load">
         <start to="load"/>
         <action name="load">
           <shell xmlns="uri:oozie:shell-action:0.3">
             <exec>load.sh</exec><argument>{}</argument><file>load.sh</file>
           </shell>
           <ok to="end"/><error to="end"/>
         </action>
         <end name="end"/>
       </workflow-app>)",
      argument);
}

// Each file has the texts that an edit may give it. It starts with the first, and may be deleted.
std::vector<std::pair<std::string, std::vector<std::string>>> versions_of_files() {
  const std::string dates = "[dates]\nfirst = 2025-01-01\nlast = 2025-06-30\n";

  return {
      {"pwc.toml",
       {dates, "zone = 'Asia/Tokyo'\n" + dates, dates + "[properties]\nregion = 'west'\n",
        "exclude = ['second']\n" + dates}},
      {"words.rb", {"WORD = 'one'\n", "WORD = 'two'\n", "WORD = (\n"}},
      {"tables.yml", {"[orders, users]\n", "[orders]\n", "[orders\n"}},
      {"sql/a.sql", {"select 1\n", "select 2\n"}},
      {"sql/b.sql", {"select 3\n"}},
      {"a_load.pbc",
       {"YAML.load_file('tables.yml').each do |table|\n"
        "  sh { name table; produce [\"#{table}_#{_date_}\"]; commands 'true' }\nend\n",
        "$shared = 'x'\nsh { name 'logs'; produce [\"hdfs://nn/logs/#{_date_}\"]; commands 'a' "
        "}\n"}},
      {"b_report.pbc",
       {"load_macro 'words.rb'\n"
        "sh { name 'report'; require [\"users_#{_date_}\"]; commands \"echo #{WORD}\" }\n",
        "sh { name 'report'; commands \"echo #{$shared} #{ENV.fetch('region', '')}\" }\n",
        "sh { name 'report'; commands Dir.glob('sql/*.sql').map { |f| File.read(f) } }\n"}},
      {"monthly/c.pbc", {"sh { name 'report'; commands 'true' }\n", "sh { nmae 'c' }\n"}},
      {"datasets.xml", {dataset_at("hdfs://nn/logs"), dataset_at("hdfs://nn/${region}"), "<data"}},
      {"flow/workflow.xml", {workflow_with("${region}"), workflow_with("--password=${key}")}},
      {"flow/load.sh", {"echo load\n", "DB_PASSWORD=hunter2\n"}},
      {"flow/config-default.xml",
       {"<configuration><property><name>region</name><value>east</value></property>"
        "</configuration>"}},
      {"first/job.properties",
       {"oozie.coord.application.path=coordinator.xml\nregion=north\nkey=k3y-one\n",
        "\nkey=k3y-two\noozie.coord.application.path=hdfs://nn/apps/first\n"}},
      {"first/coordinator.xml",
       {coordinator_named("first", "../flow"), coordinator_named("first", "hdfs://nn/apps/flow")}},
      {"second/coordinator.xml",
       {coordinator_named("second", "../flow"), coordinator_named("first", "../flow")}}};
}

Sources first_versions() {
  Sources sources;
  for (const auto& [path, texts] : versions_of_files()) {
    sources[path] = texts.front();
  }
  return sources;
}

std::string outcome_of(const Sources& sources, const Options& options) {
  const Compilation result =
      compile(request_for_buffers(edited_root, sources), Checks::Run, options);

  return diagnostics::to_json(result.findings, result.files) +
         (result.has_errors() ? "" : backend::encode_plan(result.program->plan()));
}

TEST(UnitCache, ChangesNoResult) {
  const auto files = versions_of_files();
  const Options cached{.cache = std::make_shared<UnitCache>()};
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  Sources sources;

  for (int edit = 0; edit < 120; ++edit) {
    // Mistakes would pile up, and no plan would be compared.
    if (edit % 6 == 0) {
      sources = first_versions();
    }

    const auto& [path, texts] = files[random() % files.size()];
    if (const std::size_t version = random() % (texts.size() + 1); version < texts.size()) {
      sources[path] = texts[version];
    } else {
      sources.erase(path);
    }

    ASSERT_EQ(outcome_of(sources, cached), outcome_of(sources, {})) << edit << " " << path;
  }
}

// A unit that is linked again brings the same symbols, and one that is compiled brings new ones.
TEST(UnitCache, CompilesOnlyWhatReadTheEditedFile) {
  const Options options{.keeps_symbols = true, .cache = std::make_shared<UnitCache>()};
  Sources sources = first_versions();

  const auto jobs_compiled_after_edit = [&](const std::string& path) {
    const Compilation before = translate(request_for_buffers(edited_root, sources), options);
    sources[path] += "\n";
    const Compilation after = translate(request_for_buffers(edited_root, sources), options);

    const plan::Plan& plan = after.program->plan();
    const std::vector<ir::LinkedSymbols>& units = after.program->symbols();
    std::vector<std::string> files;

    for (std::size_t unit = 0; unit + 1 < units.size(); ++unit) {
      const bool has_jobs = units[unit].first_job < units[unit + 1].first_job;
      if (has_jobs && units[unit].symbols != before.program->symbols()[unit].symbols) {
        const auto job = static_cast<plan::JobId>(units[unit].first_job);
        files.push_back(plan.expressions.strings[plan.jobs[job].file]);
      }
    }
    return files;
  };

  EXPECT_THAT(jobs_compiled_after_edit("sql/a.sql"), testing::IsEmpty());
  EXPECT_THAT(jobs_compiled_after_edit("tables.yml"), testing::ElementsAre("a_load.pbc"));
  EXPECT_THAT(jobs_compiled_after_edit("words.rb"), testing::ElementsAre("b_report.pbc"));
  EXPECT_THAT(jobs_compiled_after_edit("datasets.xml"),
              testing::ElementsAre("first/coordinator.xml", "second/coordinator.xml"));
}

}  // namespace
}  // namespace pwc::driver
