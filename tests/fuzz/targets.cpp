#include "tests/fuzz/targets.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "compiler/frontend/oozie/coordinator/cron_syntax.h"
#include "compiler/frontend/oozie/el/syntax.h"
#include "compiler/frontend/oozie/el/value.h"
#include "compiler/frontend/oozie/submission/properties_file.h"
#include "runtime/plan/codec/envelope.h"
#include "runtime/plan/codec/plan_file.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/session.h"

namespace pwc::fuzz {
namespace {

namespace oozie = frontend::oozie;

constexpr const char* coordinator = R"(
<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="c" frequency="${coord:days(1)}"
                 start="2016-03-12T07:30Z" end="2016-04-01T00:00Z" timezone="America/New_York">
  <datasets>
    <dataset name="d" frequency="60" initial-instance="2016-01-01T00:00Z" timezone="Asia/Seoul">
      <uri-template>/d/${YEAR}${MONTH}${DAY}${HOUR}</uri-template>
    </dataset>
  </datasets>
  <input-events>
    <data-in name="input" dataset="d"><instance>@INSTANCE@</instance></data-in>
  </input-events>
  <action><workflow>
    <app-path>workflow.xml</app-path>
    <configuration><property><name>value</name><value>@VALUE@</value></property></configuration>
  </workflow></action>
</coordinator-app>)";

constexpr const char* workflow = R"(
<workflow-app xmlns="uri:oozie:workflow:0.5" name="w">
  <start to="a"/>
  <action name="a">
    <shell xmlns="uri:oozie:shell-action:0.3"><exec>echo</exec><argument>@ARGUMENT@</argument></shell>
    <ok to="end"/><error to="end"/>
  </action>
  <end name="end"/>
</workflow-app>)";

Sources job_with(const std::string& instance, const std::string& value,
                 const std::string& argument) {
  return {{"coordinator.xml",
           absl::StrReplaceAll(coordinator, {{"@INSTANCE@", instance}, {"@VALUE@", value}})},
          {"workflow.xml", absl::StrReplaceAll(workflow, {{"@ARGUMENT@", argument}})}};
}

bool stays_in_project(const std::string& path) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '/' || byte == '.' || byte == '-' || byte == '_';
  };
  return !path.empty() && path.size() < 200 && std::ranges::all_of(path, is_plain) &&
         !path.starts_with('/') && path.find("..") == std::string::npos;
}

// As in a golden case, a line `# FILE: PATH` starts another file.
Sources split_files(std::string_view input, const std::string& first_path) {
  const std::vector<std::string> parts = absl::StrSplit(std::string(input), "# FILE: ");

  Sources sources;
  if (!parts.front().empty()) {
    sources[first_path] = parts.front();
  }
  for (std::size_t index = 1; index < parts.size(); ++index) {
    const std::pair<std::string, std::string> file =
        absl::StrSplit(parts[index], absl::MaxSplits('\n', 1));
    if (stays_in_project(file.first) && !file.first.ends_with(".toml")) {
      sources.insert(file);
    }
  }
  return sources;
}

void fuzz_pbc(std::string_view input) {
  exercise(split_files(input, "jobs.pbc"));
}

void fuzz_xml(std::string_view input) {
  exercise(split_files(input, "coordinator.xml"));
}

// What parses is evaluated as an instance, as a coordinator's property, and in a workflow.
void fuzz_expression(std::string_view input) {
  oozie::el::ParsedExpressions expressions;
  if (!oozie::el::Parser(expressions, [](std::string_view) {}).parse(input).errors.empty()) {
    return;
  }

  const std::string text =
      absl::StrReplaceAll(std::string(input), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
  const std::string current = "${coord:current(0)}";
  exercise(job_with(text, "1", "1"));
  exercise(job_with(current, text, "${value}"));
  exercise(job_with(current, "${coord:nominalTime()}", text));
}

void fuzz_properties(std::string_view input) {
  oozie::parse_properties(input, {});

  Sources sources = job_with("${coord:current(0)}", "${a}", "${value}");
  sources["job.properties"] = "oozie.coord.application.path=.\na=1\n" + std::string(input);
  exercise(sources);
}

void fuzz_cron(std::string_view input) {
  constexpr time::Instant from = 1'455'926'400;
  constexpr time::Instant until = from + 45 * time::seconds_per_day;

  try {
    const time::Cron cron = oozie::coordinator::parse_cron(input);
    const std::vector<time::Instant> firings = cron.between(from, until);
    const time::Instant first = firings.empty() ? until : firings.front();

    if (cron.count_between(from, until) != std::ssize(firings) ||
        cron.first_between(from, until).value_or(until) != first) {
      throw std::logic_error("counting the firings disagrees with listing them");
    }
  } catch (const oozie::el::EvaluationError&) {
    return;
  }
}

// The input is tried as a file and as a file's body, since no mutation would pass the checksum.
void fuzz_plan(std::string_view input) {
  for (const std::string& file : {std::string(input), plan::seal(input)}) {
    try {
      exercise(plan::decode_plan(file));
    } catch (const plan::PlanError&) {
      continue;
    }
  }
}

}  // namespace

Target find_target(std::string_view name) {
  const std::map<std::string_view, Target> targets{
      {"pbc", fuzz_pbc},    {"xml", fuzz_xml},   {"expression", fuzz_expression},
      {"cron", fuzz_cron},  {"plan", fuzz_plan}, {"properties", fuzz_properties},
      {"lsp", fuzz_session}};

  const auto found = targets.find(name);
  return found == targets.end() ? nullptr : found->second;
}

}  // namespace pwc::fuzz
