#include "runtime/cli/forecast_text.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "runtime/cli/output.h"
#include "runtime/cli/table.h"
#include "runtime/forecast/troubles.h"
#include "runtime/report/forecast_wording.h"

namespace pwc::run_cli {
namespace {

using forecast::ExpectedRun;
using forecast::RunIndex;
using Outlook = ExpectedRun::Outlook;

class ForecastText {
 public:
  explicit ForecastText(const operations::ForecastResult& result)
      : result_(result), forecast_(result.forecast), runs_(result.forecast.runs), now_(result.now) {
    for (RunIndex index = 0; index < runs_.size(); ++index) {
      if (runs_[index].is_asked_for) {
        asked_.push_back(index);
      }
    }
    zone_ = forecast_.zones.at(runs_[asked_.at(0)].project);
  }

  std::string format() const {
    constexpr std::size_t max_troubles = 3;
    constexpr std::size_t max_table_rows = 10;

    const std::vector<forecast::Trouble> troubles = forecast::troubles_of(forecast_, now_);
    std::string text = headline();

    std::vector<RunIndex> others;
    for (std::size_t index = 0; index < troubles.size(); ++index) {
      if (index < max_troubles) {
        text += "\n" + format_trouble(troubles[index]);
      } else {
        others.insert(others.end(), troubles[index].runs.begin(), troubles[index].runs.end());
      }
    }

    if (!others.empty()) {
      text += fmt::format("\nLate or held up for other reasons: {}\n",
                          report::some_ids(forecast_, others));
    }
    if (troubles.empty()) {
      text += format_tightest();
    }
    if (asked_.size() > 1 && asked_.size() <= max_table_rows && troubles.size() <= 1) {
      text += "\n" + format_table();
    }
    return text + "\n" + totals();
  }

 private:
  template <class Test>
  std::int64_t count(const Test& test) const {
    return std::ranges::count_if(asked_, [&](RunIndex index) { return test(runs_[index]); });
  }

  // All times are in one zone. One that is on the same day as the other needs no date.
  std::string clock(std::optional<store::Time> time, store::Time other) const {
    if (!time) {
      return "?";
    }

    const time::Instant instant = store::to_instant(*time);
    const bool is_same_day = zone_.day_at(instant) == zone_.day_at(store::to_instant(other));
    return absl::FormatTime(is_same_day ? "%H:%M" : "%Y-%m-%d %H:%M",
                            absl::FromUnixSeconds(instant), zone_.rules());
  }

  std::string clock(std::optional<store::Time> time) const { return clock(time, now_); }

  std::string headline() const {
    const std::string moment = absl::FormatTime(
        "%Y-%m-%d %H:%M", absl::FromUnixSeconds(store::to_instant(now_)), zone_.rules());

    if (!forecast_.has_history) {
      return fmt::format(
          "At {} {}, nothing is known of when runs will finish: no job has been timed yet.\n",
          moment, zone_.name());
    }

    const std::string slots =
        forecast_.slots == 0 ? "" : ", with " + counted(std::int64_t(forecast_.slots), "slot");
    return fmt::format("At {} {}{}. {}.\n", moment, zone_.name(), slots, verdict());
  }

  std::string verdict() const {
    const operations::DeadlineCounts counts = operations::count_deadlines(result_);
    const std::string text = list_counts({{counts.will_miss, "will be missed"},
                                          {counts.missed, "missed already"},
                                          {counts.in_doubt, "in doubt"},
                                          {counts.on_time, "on time"}});
    return text.empty() ? "No run has a deadline" : "Deadlines: " + text;
  }

  static std::string list_counts(const std::vector<std::pair<std::int64_t, std::string>>& counts) {
    std::vector<std::string> parts;
    for (const auto& [number, words] : counts) {
      if (number > 0) {
        parts.push_back(fmt::format("{} {}", number, words));
      }
    }
    return fmt::to_string(fmt::join(parts, ", "));
  }

  std::string format_trouble(const forecast::Trouble& trouble) const {
    const RunIndex first = trouble.runs.front();
    const ExpectedRun& run = runs_[first];

    std::vector<RunIndex> late;
    std::vector<RunIndex> held;
    for (const RunIndex index : trouble.runs) {
      if (index != run.cause && (index != first || !run.deadline)) {
        (runs_[index].deadline ? late : held).push_back(index);
      }
    }

    std::string text;
    if (run.deadline) {
      text = lateness(run) + format_path(first);
    } else {
      const RunIndex cause = run.cause.value_or(first);
      text = fmt::format("{} will not succeed by itself\n{}", runs_[cause].id, format_path(cause));
    }

    if (!late.empty()) {
      text += fmt::format("  also late: {}\n", report::some_ids(forecast_, late));
    }
    if (!held.empty()) {
      text += fmt::format("  {}held up: {}\n", run.deadline ? "also " : "",
                          report::some_ids(forecast_, held));
    }
    return text;
  }

  std::string lateness(const ExpectedRun& run) const {
    const store::Time deadline = run.deadline.value_or(now_);

    if (!run.finish) {
      return fmt::format("{} {} its deadline of {}, and {}\n", run.id,
                         deadline > now_ ? "will miss" : "has missed", clock(deadline),
                         run.cause ? "will not succeed by itself" : "its finish is not known");
    }
    return fmt::format("{} will be {}{} late: expected at {}, with a deadline of {}\n", run.id,
                       run.rests_on ? "at least " : "",
                       report::format_roughly(*run.finish - deadline), clock(run.finish),
                       clock(deadline));
  }

  // With nothing wrong, what is nearest to going wrong is of most use.
  std::string format_tightest() const {
    const std::optional<RunIndex> tightest = operations::tightest_run(result_);
    if (!tightest) {
      return "";
    }

    const ExpectedRun& run = runs_[*tightest];
    const std::string finish = clock(run.finish) + (run.rests_on ? " at the earliest" : "");
    const std::string remark =
        run.deadline ? fmt::format("is closest to its deadline: expected at {}, with {}{} to spare",
                                   finish, run.rests_on ? "at most " : "",
                                   report::format_roughly(*run.deadline - *run.finish))
                     : "finishes last, at " + finish;
    return fmt::format("\n{} {}\n{}", run.id, remark, format_path(*tightest));
  }

  // The path is shown from its origin. Of a long one, the middle is summed up.
  std::string format_path(RunIndex last) const {
    constexpr std::size_t ends = 2;

    std::vector<RunIndex> path = forecast_.critical_path(last);
    std::ranges::reverse(path);

    Table table;
    for (std::size_t step = 0; step < path.size(); ++step) {
      const ExpectedRun& run = runs_[path[step]];

      if (path.size() <= 2 * ends + 1 || step < ends || step >= path.size() - ends) {
        table.add({run.id, times_of(run), report::describe_step(forecast_, path[step])});
      } else if (step == ends) {
        table.add({format_middle(std::span(path).subspan(ends, path.size() - 2 * ends))});
      }
    }
    return table.text("  ");
  }

  std::string format_middle(std::span<const RunIndex> path) const {
    store::Duration queued{};
    for (const RunIndex index : path) {
      queued += report::time_in_queue(runs_[index]);
    }

    return fmt::format(
        "... {} more runs{}", path.size(),
        queued == store::Duration()
            ? ""
            : fmt::format(", which wait {} for slots and pools", report::format_roughly(queued)));
  }

  std::string times_of(const ExpectedRun& run) const {
    if (!run.earliest_finish) {
      return "";
    }
    return fmt::format("{} to {}", clock(run.start), clock(run.finish, run.start.value_or(now_)));
  }

  std::string format_table() const {
    std::vector<RunIndex> rows = asked_;
    std::ranges::stable_sort(
        rows, {}, [&](RunIndex index) { return runs_[index].finish.value_or(store::Time::max()); });

    Table table;
    table.add({"run", "finish", "deadline", ""});

    for (const RunIndex index : rows) {
      const ExpectedRun& run = runs_[index];
      const bool has_no_finish = run.cause || (run.outlook == Outlook::Ended && !run.finish);
      table.add({run.id, has_no_finish ? "-" : clock(run.finish),
                 run.deadline ? clock(run.deadline) : "-",
                 report::describe_outlook(forecast_, index)});
    }
    return table.text();
  }

  std::string totals() const {
    std::optional<store::Time> last;
    for (const RunIndex index : asked_) {
      if (runs_[index].outlook == Outlook::Expected) {
        last = std::max(last, runs_[index].finish);
      }
    }

    const auto with = [&](Outlook outlook) {
      return count([&](const ExpectedRun& run) { return run.outlook == outlook; });
    };
    return fmt::format("{}: {}\n", counted(std::ssize(asked_), "run"),
                       list_counts({{with(Outlook::Ended), "ended"},
                                    {with(Outlook::Expected), "expected by " + clock(last)},
                                    {with(Outlook::Untimed), "with no known finish"},
                                    {with(Outlook::Stuck), "failed or held up"}}));
  }

  const operations::ForecastResult& result_;
  const forecast::Forecast& forecast_;
  const std::vector<ExpectedRun>& runs_;
  store::Time now_;
  time::Zone zone_;
  std::vector<RunIndex> asked_;
};

}  // namespace

std::string format_forecast(const operations::ForecastResult& result) {
  return ForecastText(result).format();
}

}  // namespace pwc::run_cli
