// A project is compiled on the disk, and then again where the disk no longer has it. So a read that
// goes past the request's file system changes the result.

#include <gmock/gmock.h>

#include "compiler/backend/plan/plan_writer.h"
#include "compiler/diagnostics/print/print.h"
#include "compiler/driver/compile.h"
#include "compiler/source/git_index.h"
#include "compiler/source/recorder.h"
#include "tests/compiler/driver/buffered_project.h"
#include "tests/compiler/source/test_folder.h"

namespace pwc::driver {
namespace {

namespace fs = std::filesystem;

using testing::HasSubstr;

struct Output {
  std::string findings;
  std::string plan;
  std::size_t job_count = 0;
  Sources exported_files;
};

Output output_of(const project::Request& request) {
  const Compilation compilation = compile(request, Checks::Run, {.keeps_oozie_sources = true});

  Output output{diagnostics::to_text(compilation.findings, compilation.files)};
  if (!compilation.has_errors()) {
    output.plan = backend::encode_plan(compilation.program->plan());
    output.job_count = compilation.program->plan().jobs.size();
  }
  for (const auto& [job, coordinator] : compilation.program->oozie_sources().coordinators) {
    output.exported_files.insert(coordinator.application.folder.files.begin(),
                                 coordinator.application.folder.files.end());
  }
  return output;
}

void expect_same(const Output& actual, const Output& expected) {
  EXPECT_EQ(actual.findings, expected.findings);
  EXPECT_TRUE(actual.plan == expected.plan);
  EXPECT_EQ(actual.exported_files, expected.exported_files);
}

// A golden case has its files before its first command, each after a line that names it.
Sources sources_of_case(const fs::path& path) {
  constexpr std::string_view file_label = "# FILE: ";

  Sources sources;
  std::string name = path.filename();
  std::ifstream stream(path);

  for (std::string line; std::getline(stream, line) && !line.starts_with("# RUN:") &&
                         !line.starts_with("# ABOUT:");) {
    if (line.starts_with(file_label)) {
      name = line.substr(file_label.size());
    } else {
      sources[name] += line + "\n";
    }
  }
  return sources;
}

// Between them, these files are found in each of the ways in which the compiler looks for one.
Sources mixed_project() {
  return {
      {"pwc.toml", "job_types = ['types/greet.pat']\n[sources]\n'hdfs://nn/shared' = 'shared'\n"},
      {"types/greet.pat", "# No types are declared yet.\n"},
      {"macros/words.rb", "batch_macro('greeting') { 'hello' }\n"},
      {"weekly/1/report.pbc",
       "load_macro 'macros/words.rb'\nsh { name 'report'; commands \"echo #{greeting}\" }\n"},
      {"marked.pbc",
       "\xEF\xBB\xBF#interval 0 3 * * *\r\nsh { name 'marked'; commands 'true' }\r\n"},
      {"out/.pwc-generated", "generated.pbc\n"},
      {"out/generated.pbc", "This is no source (\n"},
      {"shared/datasets.xml", R"(<datasets>
         <dataset name="logs" frequency="${coord:days(1)}" initial-instance="2015-01-01T00:00Z"
                  timezone="UTC">
           <uri-template>hdfs://nn/logs/${YEAR}/${MONTH}/${DAY}</uri-template>
         </dataset>
       </datasets>)"},
      {"load/job.properties",
       "nameNode=hdfs://nn\nuser.name=etl\noozie.coord.application.path=hdfs://nn/apps/load\n"},
      {"load/coordinator.xml", R"(
       <coordinator-app xmlns="uri:oozie:coordinator:0.4" name="load" timezone="UTC"
                        frequency="${coord:days(1)}" start="2015-04-01T00:00Z" end="2016-04-01T00:00Z">
         <datasets><include>hdfs://nn/shared/datasets.xml</include></datasets>
         <input-events>
           <data-in name="in" dataset="logs"><instance>${coord:current(0)}</instance></data-in>
         </input-events>
         <action><workflow><app-path>hdfs://nn/apps/load/flow</app-path></workflow></action>
       </coordinator-app>)"},
      {"load/flow/workflow.xml", R"(
       <workflow-app xmlns="uri:oozie:workflow:0.5" name="load">
         <start to="load"/>
         <action name="load">
           <shell xmlns="uri:oozie:shell-action:0.3">
             <exec>load.sh</exec>
             <argument>${table}</argument>
             <file>load.sh</file>
             <file>claen.sh</file>
           </shell>
           <ok to="end"/>
           <error to="end"/>
         </action>
         <end name="end"/>
       </workflow-app>)"},
      {"load/flow/config-default.xml",
       "<configuration><property><name>table</name><value>t</value></property></configuration>"},
      {"load/flow/load.sh", "echo load\n"},
      {"load/flow/clean.sh", "echo clean\n"},
      {"load/flow/lib/helper.txt", "helper\n"},
  };
}

class FileSystemsTest : public source::FolderTest {
 protected:
  Output output_on_disk(const Sources& sources) const {
    for (const auto& [path, bytes] : sources) {
      write("project/" + path, bytes);
    }
    return output_of({.paths = {root}});
  }

  fs::path root = folder / "project";
};

TEST_F(FileSystemsTest, CompilesAMixedProjectThatIsOnlyInBuffers) {
  const Output expected = output_on_disk(mixed_project());
  fs::remove_all(root);

  const Output output = output_of(request_for_buffers(root, mixed_project()));
  expect_same(output, expected);

  EXPECT_EQ(output.job_count, 3) << output.findings;
  EXPECT_THAT(output.findings, HasSubstr("the byte-order mark before it"));
  EXPECT_THAT(output.findings, HasSubstr("did you mean `clean.sh`?"));
  EXPECT_THAT(output.exported_files, testing::Contains(testing::Key("lib/helper.txt")));
}

TEST_F(FileSystemsTest, CompilesTheIndexAndNotTheWorkTree) {
  const Output expected = output_on_disk(mixed_project());
  run("cd project; git init -q; git add .; rm -r pwc.toml shared types out load/flow/[cl]*;"
      "echo '(' | tee marked.pbc macros/words.rb load/flow/claen.sh >untracked.pbc");

  expect_same(output_of({.paths = {root}, .file_system = source::git_index({root})}), expected);
  EXPECT_EQ(expected.job_count, 3);
  EXPECT_EQ(output_of({.paths = {root}}).job_count, 0);
}

TEST_F(FileSystemsTest, FindsInBuffersWhatTheExampleOfEachRuleHasOnTheDisk) {
  int cases_with_findings = 0;

  for (const fs::path& path : fs::directory_iterator(PWC_CHECKOUT "/tests/rules")) {
    const Sources sources = path.extension() == ".test" ? sources_of_case(path) : Sources();
    if (sources.empty()) {
      continue;
    }

    SCOPED_TRACE(path);
    const Output expected = output_on_disk(sources);
    fs::remove_all(root);

    expect_same(output_of(request_for_buffers(root, sources)), expected);
    cases_with_findings += expected.findings.empty() ? 0 : 1;
  }
  EXPECT_GT(cases_with_findings, 60);
}

TEST_F(FileSystemsTest, RecordsAllThatACompilationDependsOn) {
  project::Request request = request_for_buffers(root, mixed_project());
  const auto recorder = std::make_shared<source::Recorder>(request.file_system);
  request.file_system = recorder;
  output_of(request);

  const auto is_current_with = [&](const std::string& path, const std::string& more) {
    Sources sources = mixed_project();
    sources[path] += more;
    return source::Files(request_for_buffers(root, sources).file_system)
        .is_current(recorder->record());
  };

  EXPECT_TRUE(is_current_with("out/generated.pbc", "\n"));
  for (const char* path : {"pwc.toml", "macros/words.rb", "load/flow/load.sh", "new.pbc"}) {
    EXPECT_FALSE(is_current_with(path, "\n")) << path;
  }
}

}  // namespace
}  // namespace pwc::driver
