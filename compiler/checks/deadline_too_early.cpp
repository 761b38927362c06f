// A run that cannot meet its deadline raises an alert every time, and people learn to ignore those.

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "compiler/checks/missed_deadlines.h"
#include "compiler/checks/rules.h"
#include "compiler/ir/wording.h"

namespace pwc::checks {
namespace {

constexpr std::size_t max_jobs_named = 3;

// Such a miss needs no measurement to be certain.
bool is_due_too_late(const Context& context, const Miss& miss) {
  return miss.deadline.kind != plan::Deadline::Kind::Duration &&
         dependencies::regular_due_time(context.plan, miss.chain.origin) > miss.deadline.seconds;
}

// One job upstream that is due too late is one mistake, however many deadlines it holds up. In any
// other case, the mistake is the deadline, however many jobs have it.
std::vector<std::vector<const Miss*>> gather_by_cause(const Context& context,
                                                      const std::vector<Miss>& misses) {
  std::map<std::pair<source::Location, std::string_view>, std::size_t> positions;
  std::vector<std::vector<const Miss*>> groups;

  for (const Miss& miss : misses) {
    const plan::JobId origin = miss.chain.origin.job;
    std::pair<source::Location, std::string_view> cause(miss.place, "");
    if (miss.chain.length > 0 && is_due_too_late(context, miss)) {
      cause = {context.program.origin(origin).job, context.file_of(origin)};
    }

    const auto [position, is_new] = positions.try_emplace(cause, groups.size());
    (is_new ? groups.emplace_back() : groups[position->second]).push_back(&miss);
  }
  return groups;
}

std::string some_names(const std::set<std::string>& names) {
  std::vector<std::string> quoted;
  std::ranges::transform(names, std::back_inserter(quoted), in_ticks);
  return ir::in_words(quoted, max_jobs_named);
}

class MissReport {
 public:
  MissReport(const Context& context, const Miss& miss)
      : context_(context), miss_(miss), is_certain_(is_due_too_late(context, miss)) {}

  diagnostics::Diagnostic& report(diagnostics::Diagnostics& out) const {
    diagnostics::Diagnostic& finding =
        out.report(diagnostics::rules::deadline_too_early, miss_.place, message());

    finding.label(label());
    note_chain(finding);
    return finding;
  }

  std::string help() const {
    if (miss_.chain.length == 0) {
      return is_certain_ ? "an SLA counts from its `nominal-time`, so check that too"
                         : "allow more time";
    }
    return fmt::format("allow {} more, or have `{}` due earlier",
                       time::format_seconds(miss_.excess),
                       context_.name_of(miss_.chain.origin.job));
  }

 private:
  std::string message() const {
    const std::string& name = context_.name_of(miss_.run.job);

    if (!is_certain_) {
      return fmt::format("by the measured times, `{}` misses its deadline by {}", name,
                         time::format_seconds(miss_.excess));
    }
    if (miss_.chain.length == 0) {
      return fmt::format("the deadline of `{}` falls before it is due", name);
    }
    return fmt::format("the deadline of `{}` falls before `{}`, which it waits for, is due", name,
                       context_.name_of(miss_.chain.origin.job));
  }

  std::string label() const {
    const plan::Deadline& deadline = miss_.deadline;
    const std::string step =
        deadline.step.empty() ? "" : fmt::format("the step `{}` of ", deadline.step);
    const std::string subject = fmt::format("for example, {}`{}`", step, context_.id_of(miss_.run));

    if (deadline.kind == plan::Deadline::Kind::Duration) {
      return fmt::format("{} may take {}", subject, time::format_seconds(deadline.seconds));
    }
    return fmt::format("{} must have {} by {}", subject,
                       deadline.kind == plan::Deadline::Kind::Start ? "started" : "succeeded",
                       context_.plan.zone.format(deadline.seconds));
  }

  dependencies::Timing timing_of(const plan::Run& run) const {
    const auto found = context_.timings.find(context_.name_of(run.job));
    return found != context_.timings.end() ? found->second : dependencies::Timing();
  }

  std::string with_duration(const plan::Run& run) const {
    const std::int64_t seconds = timing_of(run).duration;
    return in_ticks(context_.id_of(run)) +
           (seconds > 0 ? fmt::format(" (takes {})", time::format_seconds(seconds)) : "");
  }

  void note_chain(diagnostics::Diagnostic& finding) const {
    const dependencies::Chain& chain = miss_.chain;

    for (const dependencies::Wait& wait : chain.first_waits) {
      const bool is_first = &wait == &chain.first_waits.front();
      finding.note(
          context_.place_of_need({wait.run.job, wait.need}),
          fmt::format("{} needs `{}`, from {}",
                      is_first ? with_duration(wait.run) : in_ticks(context_.id_of(wait.run)),
                      wait.name.text, with_duration(wait.producer)));
    }
    if (chain.length > chain.first_waits.size()) {
      finding.note(fmt::format("{} of the {} waits are not shown",
                               chain.length - chain.first_waits.size(), chain.length));
    }

    const std::int64_t arrival = timing_of(chain.origin).arrival;
    finding.note(
        context_.program.origin(chain.origin.job).job,
        fmt::format(
            "{} is due at {}{}",
            chain.length == 0 ? with_duration(chain.origin)
                              : in_ticks(context_.id_of(chain.origin)),
            context_.plan.zone.format(dependencies::regular_due_time(context_.plan, chain.origin)),
            arrival > 0
                ? fmt::format(", and has its outside data {} later", time::format_seconds(arrival))
                : ""));
  }

  const Context& context_;
  const Miss& miss_;
  bool is_certain_;
};

// The job that is nearest to the cause stands for the others.
void report_misses(const Context& context, const std::vector<const Miss*>& misses,
                   diagnostics::Diagnostics& out) {
  const Miss& shown =
      *std::ranges::min(misses, {}, [](const Miss* miss) { return miss->chain.length; });
  const MissReport report(context, shown);
  diagnostics::Diagnostic& finding = report.report(out);

  std::set<std::string> others;
  for (const Miss* miss : misses) {
    others.insert(context.name_of(miss->run.job));
  }
  others.erase(context.name_of(shown.run.job));

  if (!others.empty()) {
    finding.note("the same goes for " + some_names(others));
  }
  finding.help(report.help());
}

void report_unfinished(const Context& context, const std::vector<plan::JobId>& jobs,
                       diagnostics::Diagnostics& out) {
  std::set<std::string> names;
  for (const plan::JobId job : jobs) {
    names.insert(context.name_of(job));
  }

  out.report(diagnostics::rules::deadline_partly_checked, context.program.origin(jobs.front()).job,
             fmt::format("the deadlines of {} were checked on only some dates", some_names(names)))
      .note("there are too many runs upstream to follow them on all")
      .help("a shorter range under `[dates]` in pwc.toml leaves fewer");
}

}  // namespace

void check_deadline_too_early(const Context& context, diagnostics::Diagnostics& out) {
  if (!plan::has_deadlines(context.plan)) {
    return;
  }

  const MissedDeadlines found = find_missed_deadlines(context);
  for (const std::vector<const Miss*>& misses : gather_by_cause(context, found.misses)) {
    report_misses(context, misses, out);
  }
  if (!found.unfinished.empty()) {
    report_unfinished(context, found.unfinished, out);
  }
}

}  // namespace pwc::checks
