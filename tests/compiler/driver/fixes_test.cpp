#include <algorithm>

#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include "compiler/diagnostics/print/print.h"
#include "compiler/driver/compile.h"
#include "tests/compiler/driver/buffered_project.h"

namespace pwc::driver {
namespace {

using diagnostics::Safety;

constexpr const char* buffer_root = "/no/such/folder";

// This project has no finding but for notes.
Sources sound_project() {
  return {
      {"pwc.toml",
       "zone = 'UTC'\n[lint]\nno-commands = 'off'\n"
       "byte-order-mark = 'off'\nwindows-script = 'off'\n"
       "[sources]\n'hdfs://nn/apps' = '.'\n"},
      {"macros/words.rb", "batch_macro('greeting') { 'hello' }\n"},
      {"jobs.pbc", R"(#interval 0 3 1-31/2 11-12,1-2 *
load_macro 'macros/words.rb'
LIMIT = 3
count = 0
(count += 1)
sh {
  name 'prices'
  param 'table' => 't'
  produce ["price_list_#{_date_}"]
  commands ["é #{LIMIT} #{greeting.upcase}", 'load #{@table}']
  retrial 'count' => 2, 'interval' => 60
}
sh { name 'margins'; require ["price_list_#{_date_}"]; commands 'true' }
# pwc: ignore printed
puts 1
)"},
      {"load/job.properties",
       "nameNode=hdfs://nn\nuser.name=etl\nzone=Asia/Tokyo\nqueue=night\ntitle=a b\n"
       "target=${nameNode}/out\noozie.coord.application.path=hdfs://nn/apps/load\n"},
      {"load/coordinator.xml", R"(
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="load" timezone="${zone}"
                 frequency="${coord:days(1)}" start="2015-04-01T00:00Z" end="2016-04-01T00:00Z">
  <datasets>
    <dataset name="clicks" frequency="${coord:days(1)}" initial-instance="2015-01-01T00:00Z"
             timezone="Europe/Paris">
      <uri-template>hdfs://nn/clicks/${YEAR}/${MONTH}/${DAY}</uri-template>
    </dataset>
  </datasets>
  <input-events>
    <data-in name="today" dataset="clicks"><instance>${coord:current(-2)}</instance></data-in>
    <data-in name="before" dataset="clicks"><instance>${coord:current(-7)}</instance></data-in>
  </input-events>
  <input-logic><or><data-in dataset="today"/><data-in dataset="before"/></or></input-logic>
  <action><workflow>
    <app-path>hdfs://nn/apps/load/flow</app-path>
    <configuration>
      <property><name>input</name><value>${coord:dataIn('today')}</value></property>
      <property>
        <name>day</name><value>${coord:formatTime(coord:nominalTime(), 'yyyy-MM-dd')}</value>
      </property>
    </configuration>
  </workflow></action>
</coordinator-app>)"},
      {"load/flow/workflow.xml", R"(
<workflow-app xmlns="uri:oozie:workflow:0.5" name="load">
  <start to="load"/>
  <action name="load" retry-max="1">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>sh</exec>
      <argument>${target} ${queue}</argument>
      <argument>é ${queue} ${wf:id()}</argument>
      <file>clean.sh</file>
      <capture-output/>
    </shell>
    <ok to="finish"/>
    <error to="finish"/>
  </action>
  <end name="finish"/>
</workflow-app>)"},
      {"load/flow/clean.sh", "echo clean\n"},
  };
}

// A mistake puts `wrong` for each `right` in the project. Its fix must undo that, or else put
// `fixed`.
struct Mistake {
  std::string rule;
  std::string right;
  std::string wrong;
  Safety safety = Safety::Unsafe;
  std::string fixed = right;
};

std::vector<Mistake> mistakes() {
  return {
      {"bad-setting", "zone = ", "zoen = "},
      {"bad-setting", "no-commands", "no-comands"},
      {"bad-ignore", "ignore printed", "ignore prnted"},

      {"misleading-interval", "1-31/2", "1/2"},
      {"invalid-interval", "11-12,1-2", "11-2"},
      {"syntax", "name 'prices'", "name: 'prices'"},
      {"syntax", "count += 1", "count++"},
      {"unreadable-file", "'macros/words.rb'", "'words.rb'"},
      {"unknown-word", "produce [", "prodcue [", Safety::Safe},
      {"unknown-word", ".upcase", ".upcsae"},
      {"unknown-word", "#{LIMIT}", "#{LIMTI}"},
      {"unset-variable", "@table", "@tabel"},
      {"invalid-hook", "'interval'", "'intreval'"},
      {"unresolved-product", "require [\"price", "require [\"prise"},

      {"schema", "timezone=\"Europe", "timezon=\"Europe"},
      {"schema", "uri-template>", "uri-tempalte>"},
      {"schema", "<capture-output/>", "<capture-ouptut/>"},
      {"unknown-timezone", "Europe/Paris", "Europe/Pariss"},
      {"unknown-timezone", "Asia/Tokyo", "Asia/Tokio"},
      {"undeclared-dataset", "dataset=\"clicks\"", "dataset=\"clikcs\""},
      {"invalid-input-logic", "dataset=\"before\"", "dataset=\"befroe\""},
      {"invalid-expression", "dataIn('today')", "dataIn('todya')"},
      {"invalid-expression", "nominalTime", "nominalTme"},
      {"date-pattern", "yyyy-MM-dd", "YYYY-MM-DD"},
      {"missing-file", "load/flow<", "load/flwo<"},
      {"missing-script", "clean.sh<", "claen.sh<"},
      {"missing-node", "to=\"finish\"", "to=\"finsih\""},
      {"variable-not-passed", "${queue}", "${queu}"},

      {"missing-dollar", "${target}", "{target}"},
      {"missing-dollar", "${target}", "{$target}"},
      {"missing-dollar", "${MONTH}", "{MONTH}"},
      {"missing-dollar", "${wf:id()}", "{wf:id()}", Safety::Safe},
      {"unknown-timezone", "${zone}", "{zone}"},
      {"invalid-instance", "${coord:current(-7)}", "{coord:current(-7)}", Safety::Safe},
      {"unfilled-property", "${nameNode}/", "${nameNode/"},
      {"unfilled-property", "${nameNode}/", "${nameNode)/"},
      {"no-break-space", "=a b", "=a\u00A0b"},
      {"no-break-space", "=night", "=\u3000\u3000night\u3000", Safety::Safe, "=  night "},
      {"undefined-variable", "zone=Asia", "zone\u00A0=Asia", Safety::Safe, "zone =Asia"},
  };
}

// The files are saved as an editor on Windows would.
Sources project_with(const std::string& right, const std::string& other) {
  Sources sources = sound_project();
  for (auto& [path, bytes] : sources) {
    const std::string mark = path == "jobs.pbc" ? "" : "\uFEFF";
    absl::StrReplaceAll({{right, other}, {"\n", "\r\n"}}, &bytes);
    bytes.insert(0, mark);
  }
  return sources;
}

Compilation compile_without_notes(const Sources& sources) {
  Compilation compilation = compile(request_for_buffers(buffer_root, sources), Checks::Run);
  std::erase_if(compilation.findings, [](const diagnostics::Diagnostic& finding) {
    return finding.severity == diagnostics::Severity::Note;
  });
  return compilation;
}

std::string findings_of(const Compilation& compilation) {
  return diagnostics::to_text(compilation.findings, compilation.files);
}

class FixTest : public testing::TestWithParam<Mistake> {};

TEST_P(FixTest, TakesItsFindingAway) {
  const Mistake& mistake = GetParam();
  Sources sources = project_with(mistake.right, mistake.wrong);

  const Compilation broken = compile_without_notes(sources);
  SCOPED_TRACE(findings_of(broken));
  ASSERT_EQ(broken.findings.size(), 1);
  EXPECT_EQ(broken.findings.front().rule->name, mistake.rule);
  ASSERT_EQ(broken.findings.front().fixes.size(), 1);

  const diagnostics::Fix& fix = broken.findings.front().fixes.front();
  EXPECT_EQ(fix.safety, mistake.safety);

  const std::filesystem::path& file = broken.files[fix.edits.front().location.file].path;
  std::string& saved = sources.at(file.lexically_relative(buffer_root));
  saved = source::apply_edits(saved, fix.edits).value_or("The edits do not fit.");

  EXPECT_TRUE(sources == project_with(mistake.right, mistake.fixed)) << saved;
  EXPECT_EQ(findings_of(compile_without_notes(sources)), "");
}

std::ostream& operator<<(std::ostream& out, const Mistake& mistake) {
  return out << mistake.wrong;
}

INSTANTIATE_TEST_SUITE_P(EachKind, FixTest, testing::ValuesIn(mistakes()));

void expect_advice_without_fix(const Sources& sources) {
  const Compilation compilation = compile_without_notes(sources);
  SCOPED_TRACE(findings_of(compilation));

  ASSERT_EQ(compilation.findings.size(), 1);
  EXPECT_TRUE(std::ranges::any_of(compilation.findings.front().notes, &diagnostics::Note::is_help));
  EXPECT_TRUE(compilation.findings.front().fixes.empty());
}

TEST(Fixes, AreNotOfferedWhereTheTextIsNotWrittenOut) {
  expect_advice_without_fix(project_with("Europe/Paris", "Europe/Pari&#115;s"));
  expect_advice_without_fix(project_with("'macros/words.rb'", "'words' + '.rb'"));
}

TEST(Fixes, AreNotOfferedForANameThatWouldNeedEscapes) {
  Sources sources = project_with("clean.sh<", "b_and_c.sh<");
  sources["load/flow/b_and&c.sh"] = "";
  expect_advice_without_fix(sources);
}

TEST(Fixes, DoNotHoldASecret) {
  expect_advice_without_fix(project_with("title=a b", "password=open\u00A0sesame"));
}

TEST(Findings, HaveTheLinesAndColumnsOfBothEnds) {
  const Compilation compilation = compile_without_notes(project_with("${wf:id()}", "{wf:id()}"));
  ASSERT_EQ(compilation.findings.size(), 1);

  const source::Location location = compilation.findings.front().location;
  EXPECT_EQ(compilation.files[location.file].region(location), (source::Region{{8, 28}, {8, 37}}));
}

}  // namespace
}  // namespace pwc::driver
