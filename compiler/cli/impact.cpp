#include "compiler/inspect/impact.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/output.h"
#include "compiler/cli/selection.h"
#include "compiler/ir/wording.h"
#include "runtime/support/json.h"
#include "runtime/support/prose.h"
#include "runtime/terminal/output.h"

namespace pwc::cli {
namespace {

using inspect::AffectedJob;

// A name may be taken for a job or for a product, so the summary says which it was.
std::string subject_in_words(const inspect::Flow& flow, const inspect::Subject& subject,
                             const std::string& name) {
  constexpr std::size_t max_named = 3;

  if (subject.kind != inspect::Subject::Kind::Job) {
    const bool is_folder = subject.kind == inspect::Subject::Kind::Folder;
    return fmt::format("{} `{}`", is_folder ? "the data under" : "the product", name);
  }

  std::set<std::string> jobs;
  for (const plan::JobId job : subject.templates) {
    jobs.insert("`" + flow.name_of(job) + "`");
  }
  return (jobs.size() == 1 ? "the job " : "the jobs ") +
         ir::in_words({jobs.begin(), jobs.end()}, max_named);
}

std::string summary_of(const std::vector<AffectedJob>& jobs, const std::string& subject) {
  if (jobs.empty()) {
    return fmt::format("no job is downstream of {}\n", subject);
  }

  const auto with_deadline =
      std::ranges::count_if(jobs, [](const AffectedJob& job) { return job.deadline.has_value(); });
  return fmt::format("{} downstream of {}{}\n", support::counted(std::ssize(jobs), "job"), subject,
                     with_deadline > 0 ? fmt::format(", {} with a deadline", with_deadline) : "");
}

std::string row_of(const AffectedJob& job) {
  using support::Json;

  Json row;
  row["job"] = job.job;
  row["depth"] = job.depth;
  row["deadline"] = job.deadline ? Json(time::format_seconds(*job.deadline)) : Json();
  row["needs"] = job.need;
  row["from"] = job.producer.empty() ? Json() : Json(job.producer);
  row["source"] = job.source;
  return support::to_json_text(row) + "\n";
}

std::string table_of(const std::vector<AffectedJob>& jobs) {
  constexpr std::size_t max_width = 60;

  std::size_t width = 3;
  for (const AffectedJob& job : jobs) {
    width = std::max(width, std::min(job.job.size(), max_width));
  }

  std::string text = fmt::format("depth  {:<{}}  deadline  needs\n", "job", width);
  for (const AffectedJob& job : jobs) {
    text += fmt::format("{:>5}  {:<{}}  {:<8}  {}{}\n", job.depth, job.job, width,
                        job.deadline ? time::format_seconds(*job.deadline) : "-", job.need,
                        job.producer.empty() ? "" : ", from " + job.producer);
  }
  return support::printable(text);
}

}  // namespace

Exit impact(const Options& options) {
  std::optional<plan::Plan> plan = load_plan(options.sources, options.compiler);
  if (!plan) {
    return Exit::BadInput;
  }

  const inspect::Flow flow(std::move(*plan));
  const std::optional<inspect::Subject> subject = inspect::find_subject(flow, options.subject);
  if (!subject) {
    const std::optional<std::string> match = inspect::nearest_subject(flow, options.subject);
    throw Failure(fmt::format("there is no job, product or URI `{}`\nhelp: {}", options.subject,
                              match
                                  ? fmt::format("did you mean `{}`?", *match)
                                  : "`pwc graph` shows the jobs, and `pwc expand` their products"));
  }

  const std::vector<AffectedJob> jobs = inspect::impact_of(flow, *subject);
  if (options.format == "jsonl") {
    for (const AffectedJob& job : jobs) {
      write_data(row_of(job));
    }
    return Exit::Fine;
  }

  if (!jobs.empty()) {
    write_data(table_of(jobs));
    terminal::flush_data();
  }
  write_message(
      support::printable(summary_of(jobs, subject_in_words(flow, *subject, options.subject))));
  return Exit::Fine;
}

}  // namespace pwc::cli
