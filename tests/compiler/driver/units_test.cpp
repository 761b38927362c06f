#include <atomic>
#include <functional>
#include <map>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "compiler/backend/plan/plan_writer.h"
#include "compiler/driver/catalogue.h"
#include "compiler/driver/compile.h"
#include "compiler/frontend/oozie/oozie.h"
#include "compiler/frontend/oozie/submission/budget.h"
#include "compiler/frontend/pbc/pbc.h"
#include "tests/compiler/driver/buffered_project.h"

namespace pwc::driver {
namespace {

namespace fs = std::filesystem;

// The buffers are all that the project has.
constexpr const char* root = "/pwc-units-test";

// Both files use one macro, change the data of one file, and ask for the same tables. Both jobs
// include one file of datasets.
Sources twin_project() {
  Sources sources{{"pwc.toml", "[dates]\nfirst = 2025-01-01\nlast = 2025-12-31\n"},
                  {"words.rb", "BACKWARDS = ->(text) { text.succ.reverse }\n"},
                  {"tables/orders.yml", "readers: []\n"},
                  {"datasets.xml", R"(<datasets>
         <dataset name="logs" frequency="${coord:days(1)}" initial-instance="2015-01-01T00:00Z"
                  timezone="${zone}">
           <uri-template>hdfs://nn/logs/${YEAR}/${MONTH}/${DAY}</uri-template>
         </dataset>
       </datasets>)"},
                  {"flow/load.sh", "echo load\n"},
                  {"flow/workflow.xml", R"(<workflow-app xmlns="uri:oozie:workflow:0.5" name="load">
         <start to="load"/>
         <action name="load">
           <shell xmlns="uri:oozie:shell-action:0.3">
             <exec>load.sh</exec><argument>${db_password}</argument><file>load.sh</file>
           </shell>
           <ok to="end"/><error to="end"/>
         </action>
         <end name="end"/>
       </workflow-app>)"}};

  for (const std::string name : {"first", "second"}) {
    sources[name + ".pbc"] = fmt::format(
        "load_macro 'words.rb'\nputs '{0}'\n"
        "readers = YAML.load_file(Dir['tables/*'].first)['readers'] << '{0}'\n"
        "sh {{ name '{0}'; commands \"echo #{{readers}} #{{BACKWARDS[_date_]}}\" }}\n",
        name);
    sources[name + "/job.properties"] =
        "oozie.coord.application.path=coordinator.xml\nzone=PST\ndb_password=of-" + name;
    sources[name + "/coordinator.xml"] = fmt::format(
        R"(<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="{}" timezone="UTC"
             frequency="1440" start="2025-04-01T00:00Z" end="2025-05-01T00:00Z">
           <datasets><include>../datasets.xml</include></datasets>
           <input-events>
             <data-in name="in" dataset="logs"><instance>${{coord:current(0)}}</instance></data-in>
           </input-events>
           <action><workflow><app-path>../flow</app-path></workflow></action>
         </coordinator-app>)",
        name);
  }
  return sources;
}

struct UnitContents {
  // This spells out the ids too, which must be the same in every project.
  std::string text;

  source::ReadRecord reads;
};

UnitContents contents_of(const ir::Unit& unit) {
  const plan::Plan& plan = unit.program.plan();
  const plan::Expressions& expressions = plan.expressions;
  std::string text = backend::encode_plan(plan);

  text += fmt::format("{} {} {};", expressions.numbers.size(), expressions.texts.size(),
                      support::index_of(unit.program.origin({}).job.file));
  for (const std::string& string : expressions.strings) {
    text += string + ";";
  }
  for (const diagnostics::Diagnostic& finding : diagnostics::Diagnostics(unit.findings).take()) {
    text += fmt::format("{} {} {};", support::index_of(finding.location.file),
                        finding.location.begin, finding.message);
  }
  for (const ir::SecretVariable& secret : unit.secrets.variables) {
    text += secret.variable + secret.value;
  }
  return {text, unit.reads};
}

// These are the units that have jobs, by the file of their first job.
std::map<std::string, UnitContents> units_of(const Sources& sources) {
  source::Files files;
  diagnostics::Diagnostics found;
  const project::Project project =
      project::open(request_for_buffers(root, sources), catalogue(), files, found);

  std::map<std::string, UnitContents> units;
  const frontend::UnitSink sink = [&](const ir::SharedUnit& unit) {
    const plan::Plan& plan = unit->program.plan();
    if (plan.jobs.size() > 0) {
      units[plan.expressions.strings[plan.jobs.begin()->file]] = contents_of(*unit);
    }
  };

  const secrets::Learnt learnt;
  const frontend::Environment environment{project.settings, project.inputs, files, learnt};
  frontend::pbc::compile(environment, frontend::Workers(), sink);
  frontend::oozie::compile(environment, frontend::Workers(), sink);
  return units;
}

bool is_current(const UnitContents& unit, const Sources& sources) {
  return source::Files(request_for_buffers(root, sources).file_system).is_current(unit.reads);
}

TEST(Units, AreTheSameWhicheverOthersCameBefore) {
  Sources sources = twin_project();
  const auto together = units_of(sources);
  std::erase_if(sources, [](const auto& file) { return file.first.starts_with("first"); });
  const auto alone = units_of(sources);

  ASSERT_EQ(together.size(), 4);
  ASSERT_EQ(alone.size(), 2);
  for (const auto& [file, unit] : alone) {
    EXPECT_TRUE(unit.text == together.at(file).text) << file;
    EXPECT_TRUE(unit.reads.answers == together.at(file).reads.answers) << file;
  }
}

TEST(Units, KnowWhatTheyReadAlsoWhereAnotherReadItFirst) {
  const auto units = units_of(twin_project());

  const auto is_current_after_edit = [&](const std::string& unit, const std::string& edited) {
    Sources sources = twin_project();
    sources[edited] += "\n";
    return is_current(units.at(unit), sources);
  };

  EXPECT_TRUE(is_current_after_edit("second.pbc", "first.pbc"));
  for (const char* file : {"second.pbc", "words.rb", "tables/orders.yml", "tables/new.yml"}) {
    EXPECT_FALSE(is_current_after_edit("second.pbc", file)) << file;
  }

  EXPECT_TRUE(is_current_after_edit("second/coordinator.xml", "first/job.properties"));
  for (const char* file : {"second/job.properties", "second/coordinator.xml", "datasets.xml",
                           "flow/workflow.xml", "flow/load.sh", "flow/config-default.xml"}) {
    EXPECT_FALSE(is_current_after_edit("second/coordinator.xml", file)) << file;
  }
}

TEST(Units, KnowThatTheProjectHadItsSettings) {
  Sources sources = twin_project();
  const auto units = units_of(sources);
  sources.erase("pwc.toml");

  EXPECT_FALSE(is_current(units.at("first.pbc"), sources));
}

TEST(Units, DoNotPayAgainForWhatTheProjectHasPaid) {
  frontend::oozie::Budget project({});
  const std::size_t steps = project.allowed();
  project.spend_once("work", steps);

  frontend::oozie::Budget unit = project.for_unit(0, {});
  EXPECT_NO_THROW(unit.spend_once("work", steps));
  EXPECT_THROW(unit.spend_once("other work", 1), frontend::oozie::Budget::Exhausted);
}

// The script has a megabyte and 300 passwords, and is saved as an editor of Windows would save it.
TEST(Units, ShareTheCostAndTheFindingsOfAScript) {
  constexpr std::uint32_t passwords = 300;
  Sources sources = twin_project();
  std::string& script = sources["flow/load.sh"];

  script = "\xEF\xBB\xBF# " + std::string(std::size_t{1} << 20, 'x') + "\r\n";
  for (std::uint32_t count = 0; count < passwords; ++count) {
    script += "DB_PASSWORD=hunter2\r\n";
  }

  Compilation result = translate(request_for_buffers(root, sources), {});
  EXPECT_FALSE(result.reported.has_errors());

  std::uint32_t line = 1;
  for (const diagnostics::Diagnostic& finding : result.reported.take()) {
    if (finding.rule->name == "secret-in-plan") {
      const source::Location location = finding.location;
      ASSERT_EQ(result.files[location.file].position(location.begin).line, ++line);
      ASSERT_EQ(result.files.text(location), "hunter2");
    }
  }
  EXPECT_EQ(line, 1 + passwords);
}

// This compiles on one thread, and asks to stop as soon as the file `trigger` is read. It says
// whether the unit that read it went on to read the file `later`.
bool reads_on_after_stop(const Sources& sources, const std::string& trigger,
                         const std::string& later) {
  std::stop_source stop;
  std::atomic<bool> has_read_later = false;

  const auto buffers =
      std::make_shared<source::Overlay>(request_for_buffers(root, sources).file_system);
  const auto on_read = [&](const std::string& path, const std::function<void()>& action) {
    buffers->add(fs::path(root) / path, {source::FileType::regular, [=, &sources] {
                                           action();
                                           return source::Contents{sources.at(path)};
                                         }});
  };
  on_read(trigger, [&] { stop.request_stop(); });
  on_read(later, [&] { has_read_later = true; });

  EXPECT_THROW(compile({.paths = {root}, .file_system = buffers}, Checks::Run,
                       {.threads = 1, .stop = stop.get_token()}),
               Cancelled);
  return has_read_later;
}

TEST(Cancelling, EndsAnEvaluationWhateverItRescues) {
  const Sources sources{{"job.pbc",
                         "begin\n  load_macro 'trigger.rb'\n  1000.times { }\n"
                         "rescue Exception\nensure\n  load_macro 'later.rb'\nend\n"},
                        {"trigger.rb", ""},
                        {"later.rb", ""}};

  EXPECT_FALSE(reads_on_after_stop(sources, "trigger.rb", "later.rb"));
}

TEST(Cancelling, EndsAnOozieJob) {
  Sources sources = twin_project();
  std::string& workflow = sources["flow/workflow.xml"];
  workflow.insert(workflow.find("</shell>"), "<file>later.sh</file>");
  sources["flow/later.sh"] = "echo later\n";

  EXPECT_FALSE(reads_on_after_stop(sources, "flow/load.sh", "flow/later.sh"));
}

}  // namespace
}  // namespace pwc::driver
