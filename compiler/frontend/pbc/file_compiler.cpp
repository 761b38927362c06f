#include "compiler/frontend/pbc/file_compiler.h"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/partial/secret_holes.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/limits.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/ir/limits.h"
#include "runtime/plan/describe.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::size_t most_lines_printed = 100;
constexpr std::size_t most_notes = 10;

// A file with mistakes gives no plan, so only so much is spent on finding more of them.
constexpr std::size_t most_errors = 100;
constexpr std::size_t most_recoveries = 1500;
constexpr std::size_t most_failures = 3000;

// It costs steps to start an evaluation, and to keep a template, a list entry or a word of days.
constexpr std::int64_t steps_per_evaluation = 400;
constexpr std::int64_t steps_per_template = 100;
constexpr std::int64_t steps_per_entry = 20;

std::int64_t cost_of(const std::vector<Template>& templates, const time::DaySet& days) {
  std::int64_t steps = steps_per_evaluation;
  for (const Template& lowered : templates) {
    steps += steps_per_template + std::ssize(days.words()) / Budget::units_per_step;
    steps += steps_per_entry * (std::ssize(lowered.job.needs) + std::ssize(lowered.job.products));
  }
  return steps;
}

// One definition would mend every use of such a name. That is not so for a slip, nor for a method
// of some value.
bool is_about_missing_name(const diagnostics::Diagnostic& finding, const source::Files& files) {
  const source::Location place = finding.location;
  if (finding.rule != &diagnostics::rules::unknown_word || !place.has_place()) {
    return finding.rule == &diagnostics::rules::unset_value;
  }
  return finding.fixes.empty() && !files.text({place.file, 0, place.begin}).ends_with('.');
}

// The forecast tells early that a file will pass its budget, which would take a long while to use
// up.
class BudgetForecast {
 public:
  BudgetForecast(const Budget& budget, const time::DaySet& uncovered)
      : budget_(budget), steps_(budget.left()), days_(uncovered.size()) {}

  // The question is asked after each evaluation.
  bool is_hopeless(const time::DaySet& uncovered) {
    constexpr std::int64_t least_steps = limits::steps_for_all_dates / 20;
    constexpr int least_evaluations = 100;
    constexpr std::int64_t margin = 5;

    const std::int64_t spent = steps_ - budget_.left();
    if (++evaluations_ < least_evaluations || spent < least_steps) {
      return false;
    }

    const std::int64_t covered = std::exchange(days_, uncovered.size()) - uncovered.size();
    steps_ = budget_.left();
    evaluations_ = 0;

    // Later dates may be quicker, so the file gets the benefit of the doubt until half is spent.
    const bool is_early = steps_ > limits::steps_for_all_dates / 2;
    return spent * days_ / covered > (is_early ? margin * limits::steps_for_all_dates : steps_);
  }

 private:
  const Budget& budget_;

  // So many steps and days were left at the last forecast.
  std::int64_t steps_;
  std::int64_t days_;
  int evaluations_ = 0;
};

}  // namespace

void FileCompiler::compile() {
  std::vector<Variants> by_time(calendar_.times.size());
  if (!find_variants(by_time)) {
    session_.context.program.mark_incomplete(jobs_in(tree_.top.body, session_.context.files));

    // The jobs of a file that is too large would only make the project so.
    if (!recovers_ || is_over_limit_) {
      return;
    }
  }

  for (std::size_t index = 0; index < by_time.size(); ++index) {
    add_jobs(by_time[index], index);
  }
}

void FileCompiler::check() {
  std::vector<Variants> by_time(calendar_.times.size());
  ir::Program& program = session_.context.program;

  // The names may hold the time of day, so the text says more than these jobs do.
  find_variants(by_time);
  program.mark_incomplete(jobs_in(tree_.top.body, session_.context.files));
}

bool FileCompiler::find_variants(std::vector<Variants>& by_time) {
  session_.tabulator.budget().reset(limits::steps_for_all_dates);

  for (const diagnostics::Diagnostic& mistake : tree_.mistakes) {
    report(mistake);
    recovers_ |= mistake.severity == diagnostics::Severity::Error;
  }
  if (recovers_) {
    session_.context.program.mark_incomplete({});
  }

  for (std::size_t index = 0; index < by_time.size(); ++index) {
    if (!cover_days(calendar_.times[index], by_time[index])) {
      return false;
    }
    template_count_ += by_time[index].all().size();
  }
  return true;
}

// There is no result if a mistake has ended the evaluation.
std::optional<std::vector<Template>> FileCompiler::evaluate(Machine& machine,
                                                            std::int32_t time_of_day) {
  std::optional<Recovery> recovery;
  if (recovers_) {
    recovery.emplace(machine, [&] {
      report_findings(machine, time_of_day);
      return errors_ <= most_errors;
    });
  }

  std::vector<Template> templates = evaluate_file(machine, tree_, {day_, time_of_day});
  session_.tabulator.budget().spend(cost_of(templates, machine.witness().live()));

  if (recovery) {
    session_.context.program.mark_incomplete(recovery->missing_jobs);
    failures_ += recovery->failure_count();
    ++recoveries_;
  }

  is_over_limit_ = std::ranges::count(machine.findings, &diagnostics::rules::limit,
                                      &diagnostics::Diagnostic::rule) > 0;
  report_printed(machine);
  return report_findings(machine, time_of_day) ? std::optional(std::move(templates)) : std::nullopt;
}

bool FileCompiler::cover_days(std::int32_t time_of_day, Variants& variants) {
  time::DaySet uncovered = days_;
  BudgetForecast forecast(session_.tabulator.budget(), uncovered);

  while (!uncovered.empty()) {
    if (errors_ > most_errors || recoveries_ > most_recoveries || failures_ > most_failures) {
      return false;
    }

    Machine machine(session_, uncovered);
    machine.unrolls_spans = unrolls_spans_;

    std::optional<std::vector<Template>> templates;
    try {
      templates = evaluate(machine, time_of_day);
    } catch (const SpansRefused&) {
      unrolls_spans_ = true;
      continue;
    } catch (const SecretIsRead&) {
      report(secret_is_needed(machine.place));
    } catch (const OverBudget&) {
      report_too_long(machine.place);
      return false;
    }

    if (!templates) {
      if (is_over_limit_ || std::exchange(recovers_, true)) {
        return false;
      }
      continue;
    }

    variants.add(std::move(*templates), machine.witness().live());
    uncovered -= machine.witness().live();
    if (machine.witness().narrowest_guard().has_place()) {
      ++splits_[machine.witness().narrowest_guard()];
    }

    if (forecast.is_hopeless(uncovered)) {
      report_too_long(machine.place);
      return false;
    }
    if (template_count_ + variants.all().size() > ir::max_jobs) {
      is_over_limit_ = true;
      report_too_many();
      return false;
    }
  }
  return true;
}

// The result is false if one of the machine's findings leaves the file without a meaning.
bool FileCompiler::report_findings(Machine& machine, std::int32_t time_of_day) {
  const bool is_on_some_dates = machine.witness().live() != days_;
  const bool is_at_some_times = time_of_day != calendar_.times.front();
  bool is_clean = true;

  for (diagnostics::Diagnostic& finding : std::exchange(machine.findings, {})) {
    // The evaluation has ended on what follows from an earlier mistake.
    if (finding.rule == nullptr) {
      is_clean = false;
      continue;
    }

    const bool is_error = finding.severity == diagnostics::Severity::Error;
    is_clean = is_clean && finding.rule->kind == diagnostics::Kind::Lint;

    if (is_error && (is_on_some_dates || is_at_some_times)) {
      const std::string time =
          time::format_wall_time(machine.witness().day() * time::seconds_per_day + time_of_day);
      finding.label(
          is_at_some_times
              ? fmt::format("for example on {} at {}", time.substr(0, 10), time.substr(11, 5))
              : fmt::format("for example on {}", time::format_date(machine.witness().day())));
    }

    report(std::move(finding));
  }
  return is_clean;
}

// One mistake is one finding, however many jobs and dates it shows on.
void FileCompiler::report(diagnostics::Diagnostic finding) {
  diagnostics::Diagnostics& out = session_.context.diagnostics;
  if (errors_ > most_errors || !reported_.emplace(finding.rule, finding.location).second) {
    return;
  }

  const bool is_missing = is_about_missing_name(finding, session_.context.files);
  if (is_missing && missing_names_.contains(finding.message)) {
    std::vector<diagnostics::Note>& notes = missing_names_[finding.message]->notes;
    if (notes.size() < most_notes) {
      notes.insert(std::ranges::find_if(notes, &diagnostics::Note::is_help),
                   {"it is used here too", finding.location});
    }
    return;
  }

  if (finding.rule->kind != diagnostics::Kind::Lint && ++errors_ > most_errors) {
    out.report(diagnostics::rules::limit, finding.location,
               fmt::format("this file has more than {} errors, so the rest are not reported",
                           most_errors))
        .help("mend those above first");
    return;
  }

  diagnostics::Diagnostic& added = out.report(*finding.rule, {}, "") = std::move(finding);
  if (is_missing) {
    missing_names_[added.message] = &added;
  }
}

void FileCompiler::report_printed(Machine& machine) {
  ir::Program& program = session_.context.program;

  for (const Machine::Printed& printed : machine.printed) {
    if (printed_.size() == most_lines_printed) {
      return;
    }

    std::string line =
        plan::describe_briefly(program.plan().expressions, program.texts().store(printed.text));
    if (line.ends_with('\n')) {
      line.pop_back();
    }
    if (printed_.insert(line).second) {
      session_.context.diagnostics.report(diagnostics::rules::printed, printed.place, line);
    }
  }
}

void FileCompiler::report_too_long(source::Location place) {
  // It may be the mistakes that have made the file so slow.
  if (recovers_) {
    return;
  }

  report_too_much(place,
                  fmt::format("evaluating this file for every date takes over {} million steps",
                              limits::steps_for_all_dates / 1'000'000));
}

void FileCompiler::report_too_many() {
  const std::string message =
      fmt::format("this file gives more than {} different jobs", ir::max_jobs);
  if (template_count_ == 0) {
    report_too_much(tree_.top.location, message);
    return;
  }

  session_.context.diagnostics.report(diagnostics::rules::limit, calendar_.place, message)
      .label(fmt::format("each job counts once for each of these {} times of day",
                         calendar_.times.size()))
      .help("run fewer jobs this often");
}

// The finding points at the code that tells the most dates apart, if any does.
void FileCompiler::report_too_much(source::Location place, std::string message) {
  // Between equals, the file itself comes before its macros, and those go by their paths.
  const auto worst = std::ranges::min_element(splits_, {}, [&](const auto& split) {
    const source::FileId file = split.first.file;
    return std::tuple(-split.second, file != tree_.top.location.file,
                      std::string_view(session_.context.files[file].path.native()));
  });
  const bool has_culprit = worst != splits_.end() && worst->second > 1;

  diagnostics::Diagnostic& finding = session_.context.diagnostics.report(
      diagnostics::rules::limit, has_culprit ? worst->first : place, std::move(message));
  if (has_culprit) {
    finding.label("this makes the file differ from date to date");
  }

  finding.help("narrow the date range with `first` and `last` under `[dates]` in pwc.toml");
  finding.help(
      "a long range of dates costs nothing through `map`, `select`, `each`, `join` and `require`, "
      "as long as a block looks only at its own date");
}

void FileCompiler::add_jobs(Variants& variants, std::size_t time_index) {
  const Context& context = session_.context;
  ir::Program& program = context.program;

  const std::vector<std::int32_t>& times = calendar_.times;
  plan::Daily daily{.time_of_day = times[time_index]};
  if (times.size() > 1) {
    const bool is_last = time_index + 1 == times.size();
    const std::int64_t next =
        is_last ? times.front() + time::seconds_per_day : times[time_index + 1];
    daily.period = static_cast<std::int32_t>(std::max<std::int64_t>(next - daily.time_of_day, 1));
  }

  // Jobs in a row mostly share these.
  const time::DaySet* last_days = nullptr;
  plan::ScheduleId schedule{};
  std::optional<source::FileId> file;
  plan::StringId path{};

  for (auto& [lowered, days] : variants.all()) {
    if (std::exchange(last_days, days.get()) != days.get()) {
      daily.days = *days;
      schedule = program.add_schedule(daily);
    }

    const source::Location place = lowered.origin.job;
    if (file != place.file) {
      file = place.file;
      path = program.texts().intern(context.files[place.file]
                                        .path.lexically_relative(context.settings.root)
                                        .generic_string());
    }

    plan::Job& job = lowered.job;
    job.name = program.texts().intern(plan::describe(program.plan().expressions, job.id));
    job.schedule = schedule;
    job.file = path;
    job.line = context.files[place.file].position(place.begin).line;

    lowered.origin.schedule = calendar_.place;
    program.add_job(std::move(job), std::move(lowered.origin));
  }
}

}  // namespace pwc::frontend::pbc
