#include "compiler/inspect/survey.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/output.h"
#include "compiler/cli/report.h"
#include "compiler/diagnostics/print/place.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/ir/rules.h"
#include "compiler/ir/wording.h"
#include "compiler/secrets/rules.h"
#include "runtime/support/json.h"
#include "runtime/support/prose.h"
#include "runtime/support/utf8.h"

namespace pwc::cli {
namespace {
namespace surveying {

namespace rules = diagnostics::rules;
using inspect::Survey;

constexpr std::array obstacle_rules{&rules::not_buildable, &rules::uri_scheme};

constexpr std::array difference_rules{
    &rules::shared_name,         &rules::no_name_node,   &rules::bypassed_mount,
    &rules::not_honoured,        &rules::sla_not_kept,   &rules::remote_job_xml,
    &rules::secret_in_arguments, &rules::secret_in_plan, &rules::mixed_units};

// These are in the order of `Survey::Status`.
struct StatusWords {
  const char* name;
  const char* meaning;
};

constexpr auto statuses = std::to_array<StatusWords>({
    {"ready", "can run unchanged"},
    {"unstarted", "would need a job to start them, and only their structure is known"},
    {"needs-values", "can run once the values below are given"},
    {"needs-oozie", "would leave an application to Oozie or another launcher"},
    {"blocked", "would reach something that pwc-run cannot do"},
    {"has-errors", "cannot be built until errors are mended"},
});

// These are in the order of `Survey::Topic`.
struct Section {
  const char* kind;
  const char* title;
  std::size_t most_rows;
};

constexpr auto sections = std::to_array<Section>({
    {"error", "Errors to mend, which `pwc check` shows in full", 6},
    {"obstacle", "What pwc-run cannot do: change it, or list its workflow in `hand_over`", 6},
    {"value", "Values to give, with `-D` or under `[default_properties]` in pwc.toml", 8},
    {"remote", "Applications that are not in the project: add their sources, or keep Oozie", 5},
    {"handed-over", "Workflows that `hand_over` leaves to the launcher", 5},
    {"client", "Programs to install on the host of pwc-run", 16},
    {"secret", "Secrets to set, as variables of pwc-run or as files in $PWC_SECRETS_DIR", 6},
    {"feed", "Outside feeds: jobs wait for this data, and none declares it as an output", 8},
    {"difference", "What differs from Oozie for these jobs", SIZE_MAX},
});

std::string source_of(source::Location location, const source::Files& files) {
  if (!location.has_place()) {
    return "";
  }
  const diagnostics::Place place = diagnostics::place_of(location, files);
  return fmt::format("{}:{}", place.path, place.begin.line);
}

std::vector<std::string> names_of(const Survey& survey, const std::set<std::size_t>& jobs) {
  std::vector<std::string> names;
  names.reserve(jobs.size());
  for (const std::size_t job : jobs) {
    names.push_back(survey.jobs[job].name);
  }
  return names;
}

void write_rows(const Survey& survey, const source::Files& files) {
  using support::Json;
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const auto write = [](const Json& row) { write_data(support::to_json_text(row) + "\n"); };

  for (const Survey::Job& job : survey.jobs) {
    write({{"kind", "job"},
           {"job", job.name},
           {"status", statuses.at(static_cast<std::size_t>(job.status)).name},
           {"source", or_null(source_of(job.place, files))}});
  }
  for (const Survey::Row& row : survey.rows) {
    write({{"kind", sections.at(static_cast<std::size_t>(row.topic)).kind},
           {"name", row.name},
           {"detail", or_null(row.detail)},
           {"source", or_null(source_of(row.place, files))},
           {"jobs", names_of(survey, row.jobs)}});
  }
}

// A line has a count of jobs, a text, and the names of as many of those jobs as fit.
std::string line_of(const Survey& survey, const std::set<std::size_t>& jobs, std::string text) {
  constexpr std::size_t width = 100;
  std::string line = fmt::format("{:>5}  {}", jobs.size(), std::move(text));

  const std::vector<std::string> names = names_of(survey, jobs);
  for (std::size_t count = std::min<std::size_t>(names.size(), 4); count > 0; --count) {
    const std::string longer = fmt::format("{}  ({})", line, ir::in_words(names, count));
    if (support::count_characters(longer) <= width) {
      return longer + "\n";
    }
  }
  return line + "\n";
}

std::string overview(const Survey& survey) {
  const auto unstarted = std::ranges::count(survey.jobs, false, &Survey::Job::is_started);

  std::string text = support::counted(std::ssize(survey.jobs) - unstarted, "Oozie job");
  if (unstarted > 0) {
    text += fmt::format(", and {} that no job starts", support::counted(unstarted, "workflow"));
  }
  text += survey.jobs.empty() ? "\n" : ". The numbers on the left count these.\n";

  std::map<Survey::Status, std::set<std::size_t>> by_status;
  for (std::size_t job = 0; job < survey.jobs.size(); ++job) {
    by_status[survey.jobs[job].status].insert(job);
  }
  for (const auto& [status, jobs] : by_status) {
    text += line_of(survey, jobs, statuses.at(static_cast<std::size_t>(status)).meaning);
  }
  return text;
}

// The findings of one rule become one row, with the one that is about the most jobs as its example.
std::vector<Survey::Row> by_rule(const std::vector<Survey::Row>& all, const source::Files& files) {
  std::map<std::string, std::vector<const Survey::Row*>> findings;
  std::vector<Survey::Row> rows;

  for (const Survey::Row& row : all) {
    if (!row.place.has_place() || findings[row.name].empty()) {
      rows.push_back(row);
    }
    if (row.place.has_place()) {
      findings[row.name].push_back(&row);
    }
  }

  for (Survey::Row& row : rows) {
    if (!row.place.has_place()) {
      continue;
    }
    for (const Survey::Row* finding : findings[row.name]) {
      row.jobs.insert(finding->jobs.begin(), finding->jobs.end());
    }

    const std::int64_t more = std::ssize(findings[row.name]) - 1;
    row.detail = fmt::format("{}\n       at {}{}", support::shortened(row.detail, 160),
                             source_of(row.place, files),
                             more > 0 ? ", and " + support::counted(more, "other place") : "");
  }

  std::ranges::stable_sort(rows, {}, [](const Survey::Row& row) { return -std::ssize(row.jobs); });
  return rows;
}

std::string words_of(const Survey::Row& row) {
  if (row.topic == Survey::Topic::Feed) {
    return row.name + (row.detail.empty() || row.name.ends_with('/') ? "" : "/") + row.detail;
  }
  if (row.topic == Survey::Topic::Client) {
    return fmt::format("{}, for {}", row.name, row.detail);
  }
  return row.detail.empty() ? row.name : fmt::format("{}: {}", row.name, row.detail);
}

std::string report(const Survey& survey, const source::Files& files) {
  std::map<Survey::Topic, std::vector<Survey::Row>> by_topic;
  for (const Survey::Row& row : survey.rows) {
    by_topic[row.topic].push_back(row);
  }

  std::string text = overview(survey);
  for (auto& [topic, rows] : by_topic) {
    const Section& section = sections.at(static_cast<std::size_t>(topic));
    rows = by_rule(rows, files);

    // A line that counts the rest is no shorter than one more row.
    const std::size_t shown =
        rows.size() - 1 <= section.most_rows ? rows.size() : section.most_rows;
    text += fmt::format("\n{}\n", section.title);
    for (std::size_t index = 0; index < shown; ++index) {
      text += line_of(survey, rows[index].jobs, words_of(rows[index]));
    }
    if (shown < rows.size()) {
      text += fmt::format("       and {} more\n", rows.size() - shown);
    }
  }

  const auto is_unfinished = [](const Survey::Job& job) {
    return job.status != Survey::Status::Ready;
  };
  if (std::ranges::any_of(survey.jobs, is_unfinished)) {
    text += "\nA job may need more than this shows until it can run unchanged.";
  }
  return text +
         (survey.jobs.empty() ? "" : "\n`--format jsonl` gives every row, with all of its jobs.\n");
}

}  // namespace surveying
}  // namespace

Exit survey(const Options& options) {
  project::Request request = options.sources;
  request.is_only_checked = true;
  driver::Options compiler = options.compiler;
  compiler.keeps_survey = true;

  const driver::Compilation compilation = driver::compile(request, driver::Checks::Run, compiler);
  if (!compilation.can_be_checked) {
    report_findings(compilation);
    return Exit::BadInput;
  }

  const std::vector<diagnostics::Diagnostic> reported =
      compilation.reported.sorted(compilation.files);
  const inspect::Survey survey = inspect::survey(
      {compilation.program->plan(), compilation.files, compilation.surveys, compilation.findings,
       reported, surveying::obstacle_rules, surveying::difference_rules});

  if (options.format == "jsonl") {
    surveying::write_rows(survey, compilation.files);
  } else {
    write_data(support::printable(surveying::report(survey, compilation.files)));
  }
  return Exit::Fine;
}

}  // namespace pwc::cli
