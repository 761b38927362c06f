#include "runtime/cli/forecast_text.h"

#include <algorithm>
#include <set>
#include <span>

#include <fmt/format.h>

#include "runtime/cli/output.h"
#include "runtime/cli/wording.h"
#include "runtime/forecast/troubles.h"
#include "runtime/scheduler/deployment.h"

namespace pwc::run_cli {
namespace {

using forecast::Doubt;
using forecast::ExpectedRun;
using forecast::RunIndex;
using Outlook = ExpectedRun::Outlook;
using WaitKind = forecast::Wait::Kind;

std::string some_ids(const forecast::Forecast& forecast, std::span<const RunIndex> runs) {
  constexpr std::size_t max_named = 2;

  std::vector<std::string_view> ids;
  for (const RunIndex index : runs.first(std::min(runs.size(), max_named))) {
    ids.push_back(forecast.runs[index].id);
  }

  const std::size_t others = runs.size() - ids.size();
  return fmt::format("{}{}", fmt::join(ids, ", "),
                     others == 0 ? "" : fmt::format(" and {} more", others));
}

// A forecast is never right to the second.
std::string format_roughly(store::Duration duration) {
  const auto minutes = std::chrono::round<std::chrono::minutes>(duration);
  if (minutes.count() == 0) {
    return fmt::format("{}s", std::chrono::ceil<std::chrono::seconds>(duration).count());
  }
  return minutes < std::chrono::hours(1) ? fmt::format("{}m", minutes.count())
                                         : format_duration(minutes);
}

std::string describe_queue(const forecast::Wait& wait) {
  if (wait.kind == WaitKind::Pool) {
    return fmt::format("the pool `{}`", wait.name);
  }
  return wait.kind == WaitKind::Slot ? "a slot" : "its coordinator's earlier actions";
}

std::string describe_data_wait(const ExpectedRun& run, const forecast::Wait& wait) {
  const std::string what = !run.note.empty()   ? run.note
                           : wait.name.empty() ? "waits for its data"
                                               : "waits for " + wait.name;
  if (run.doubt == Doubt::MissingData) {
    return what + "; nothing says when that comes";
  }
  return run.is_overdue ? what + "; that is later than it has lately been" : what;
}

// A wait for a producer needs no words, since that stands in the line above.
std::string describe_forecast_wait(const ExpectedRun& run, const forecast::Wait& wait) {
  switch (wait.kind) {
    case WaitKind::DueTime:
      return "waits until it is due";
    case WaitKind::Retry:
      return "waits for its next attempt";
    case WaitKind::Data:
      return describe_data_wait(run, wait);
    case WaitKind::Slot:
    case WaitKind::Pool:
    case WaitKind::Coordinator:
      return "waits for " + describe_queue(wait);
    case WaitKind::Worker:
      return "waits for a worker with its `exec_node` or `exec_host`";
    case WaitKind::Resumption:
      return "its job is paused";
    case WaitKind::Registration:
      return "is not registered, and no tick is going to register it";
    case WaitKind::Product:
      return fmt::format("needs `{}`, which nothing produces", wait.name);
    case WaitKind::Nothing:
    case WaitKind::Producer:
      break;
  }
  return "";
}

class ForecastText {
 public:
  explicit ForecastText(const operations::ForecastResult& result)
      : forecast_(result.forecast), runs_(result.forecast.runs), now_(result.now) {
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
      text += fmt::format("\nLate or held up for other reasons: {}\n", some_ids(forecast_, others));
    }
    if (troubles.empty()) {
      text += format_tightest();
    }
    if (asked_.size() > 1 && asked_.size() <= max_table_rows && troubles.size() <= 1) {
      text += "\n" + table();
    }
    return text + "\n" + totals();
  }

 private:
  template <class Test>
  std::int64_t count(const Test& test) const {
    return std::ranges::count_if(asked_, [&](RunIndex index) { return test(runs_[index]); });
  }

  // All times are in one zone, and those of today have no date.
  std::string clock(std::optional<store::Time> time) const {
    if (!time) {
      return "?";
    }

    const time::Instant instant = store::to_instant(*time);
    const bool is_today = zone_.day_at(instant) == zone_.day_at(store::to_instant(now_));
    return absl::FormatTime(is_today ? "%H:%M" : "%Y-%m-%d %H:%M", absl::FromUnixSeconds(instant),
                            zone_.rules());
  }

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
    return fmt::format("At {} {}{}: {}.\n", moment, zone_.name(), slots, verdict());
  }

  std::string verdict() const {
    const std::int64_t all = count([](const ExpectedRun& run) { return run.deadline.has_value(); });
    const std::int64_t unknown = count([](const ExpectedRun& run) { return !run.is_late; });
    const std::int64_t late = count([](const ExpectedRun& run) { return run.is_late == true; });
    const std::int64_t missed =
        count([&](const ExpectedRun& run) { return run.is_late == true && run.deadline <= now_; });

    if (all == 0) {
      return "no run has a deadline";
    }

    const std::string text = list_counts({{late - missed, "will be missed"},
                                          {missed, "missed already"},
                                          {unknown, "in doubt"},
                                          {all - late - unknown, "on time"}});
    return fmt::format("of {}, {}", counted(all, "deadline"), text);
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
      text += fmt::format("  also late: {}\n", some_ids(forecast_, late));
    }
    if (!held.empty()) {
      text += fmt::format("  {}held up: {}\n", run.deadline ? "also " : "",
                          some_ids(forecast_, held));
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
                       run.rests_on ? "at least " : "", format_roughly(*run.finish - deadline),
                       clock(run.finish), clock(deadline));
  }

  // With nothing wrong, what is nearest to going wrong is of most use.
  std::string format_tightest() const {
    std::optional<RunIndex> tightest;
    const auto rank = [&](const ExpectedRun& run) {
      return std::pair(run.deadline.has_value(), *run.finish - run.deadline.value_or(now_));
    };

    for (const RunIndex index : asked_) {
      if (runs_[index].outlook == Outlook::Expected &&
          (!tightest || rank(runs_[index]) > rank(runs_[*tightest]))) {
        tightest = index;
      }
    }
    if (!tightest) {
      return "";
    }

    const ExpectedRun& run = runs_[*tightest];
    const std::string remark =
        run.deadline ? fmt::format("is closest to its deadline: expected at {}, with {} to spare",
                                   clock(run.finish), format_roughly(*run.deadline - *run.finish))
                     : fmt::format("finishes last, at {}", clock(run.finish));
    return fmt::format("\n{} {}\n{}", run.id, remark, format_path(*tightest));
  }

  // The path is shown from its origin. Of a long one, the middle is summed up.
  std::string format_path(RunIndex last) const {
    constexpr std::size_t ends = 2;

    std::vector<RunIndex> path = forecast_.critical_path(last);
    std::ranges::reverse(path);

    std::string middle;
    if (path.size() > 2 * ends + 1) {
      middle = format_middle(std::span(path).subspan(ends, path.size() - 2 * ends));
      path.erase(path.begin() + ends, path.end() - ends);
    }

    std::size_t id_width = 0;
    std::size_t times_width = 0;
    for (const RunIndex index : path) {
      id_width = std::max(id_width, runs_[index].id.size());
      times_width = std::max(times_width, times_of(runs_[index]).size());
    }

    std::string text;
    for (std::size_t step = 0; step < path.size(); ++step) {
      const ExpectedRun& run = runs_[path[step]];
      text += step == ends ? middle : "";
      text += table_line(fmt::format("  {:<{}}  {:<{}}{}", run.id, id_width, times_of(run),
                                     times_width, remarks_on_step(path[step])));
    }
    return text;
  }

  std::string format_middle(std::span<const RunIndex> path) const {
    store::Duration queued{};
    for (const RunIndex index : path) {
      queued += time_in_queue(runs_[index]);
    }

    return fmt::format("  ... {} more runs{}\n", path.size(),
                       queued == store::Duration()
                           ? ""
                           : fmt::format(", which wait {} for slots and pools",
                                         format_roughly(queued)));
  }

  // An untimed run takes no time, so it starts when it is taken to finish.
  static store::Duration time_in_queue(const ExpectedRun& run) {
    return run.queueing && run.start ? *run.start - run.queueing->since : store::Duration();
  }

  std::string times_of(const ExpectedRun& run) const {
    return run.earliest_finish ? fmt::format("{} to {}  ", clock(run.start), clock(run.finish)) : "";
  }

  std::string remarks_on_step(RunIndex index) const {
    const ExpectedRun& run = runs_[index];
    if (run.outlook == Outlook::Ended || (run.cause && run.wait.kind == WaitKind::Nothing)) {
      return describe_end(run);
    }

    std::vector<std::string> remarks{
        describe_forecast_wait(run, run.queueing ? run.queueing->before : run.wait)};

    if (run.state == store::State::Running) {
      remarks.emplace_back(run.start == now_ ? "is repeated, since its runtime has died"
                           : run.is_overdue  ? "is running, for longer than it lately has"
                                             : "is running");
    }
    if (const store::Duration queued = time_in_queue(run); queued > store::Duration()) {
      remarks.push_back(
          fmt::format("waits {} for {}", format_roughly(queued), describe_queue(run.wait)));
    }
    if (run.origin == index && run.wait.run) {
      remarks.push_back(fmt::format("waits for itself, through {}", runs_[*run.wait.run].id));
    }
    if (run.doubt == Doubt::Duration && !run.cause) {
      remarks.emplace_back("has never been timed");
    }
    if (run.gives_up) {
      remarks.emplace_back("will time out");
    }

    std::erase(remarks, "");
    return fmt::to_string(fmt::join(remarks, "; "));
  }

  static std::string describe_end(const ExpectedRun& run) {
    if (run.state == run.last_state || run.last_state == store::State::Suspended) {
      return describe_state(run.last_state, run.note.substr(0, run.note.find('\n')));
    }
    if (run.state == store::State::Running) {
      return "is being stopped";
    }
    return run.gives_up ? "will time out" : "will be passed over";
  }

  std::string table() const {
    std::vector<RunIndex> rows = asked_;
    std::ranges::stable_sort(rows, {}, [&](RunIndex index) {
      return runs_[index].finish.value_or(store::Time::max());
    });

    std::vector<std::array<std::string, 4>> cells{{"run", "finish", "deadline", ""}};
    for (const RunIndex index : rows) {
      const ExpectedRun& run = runs_[index];
      const bool has_no_finish = run.cause || (run.outlook == Outlook::Ended && !run.finish);
      cells.push_back({run.id, has_no_finish ? "-" : clock(run.finish),
                       run.deadline ? clock(run.deadline) : "", remark_on_row(index)});
    }

    std::array<std::size_t, 3> widths{};
    for (const auto& row : cells) {
      for (std::size_t column = 0; column < widths.size(); ++column) {
        widths[column] = std::max(widths[column], row[column].size());
      }
    }

    std::string text;
    for (const auto& row : cells) {
      text += table_line(fmt::format("{:<{}}  {:<{}}  {:<{}}  {}", row[0], widths[0], row[1],
                                     widths[1], row[2], widths[2], row[3]));
    }
    return text;
  }

  std::string remark_on_row(RunIndex index) const {
    const ExpectedRun& run = runs_[index];
    std::vector<std::string> remarks{run.is_late == true ? "late" : ""};

    if (run.outlook == Outlook::Ended) {
      remarks.emplace_back(store::name_of(run.last_state));
    } else if (run.cause) {
      remarks.push_back(run.cause == index ? remarks_on_step(index)
                                           : "held up by " + runs_[*run.cause].id);
    } else if (run.rests_on && run.rests_on != index && forecast_.has_history) {
      remarks.push_back("rests on " + runs_[*run.rests_on].id);
    }

    std::erase(remarks, "");
    return fmt::to_string(fmt::join(remarks, "; "));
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

  const forecast::Forecast& forecast_;
  const std::vector<ExpectedRun>& runs_;
  store::Time now_;
  time::Zone zone_;
  std::vector<RunIndex> asked_;
};

std::optional<std::string> note_on_doubt(const forecast::Forecast& forecast, Doubt doubt,
                                         const char* reason) {
  std::int64_t resting = 0;
  std::set<RunIndex> bases;

  for (const ExpectedRun& run : forecast.runs) {
    if (run.is_asked_for && run.rests_on && forecast.runs[*run.rests_on].doubt == doubt) {
      ++resting;
      bases.insert(*run.rests_on);
    }
  }
  if (resting == 0) {
    return std::nullopt;
  }

  return fmt::format("note: the times of {} rest on {}: {}", counted(resting, "run"),
                     some_ids(forecast, std::vector(bases.begin(), bases.end())), reason);
}

}  // namespace

std::string format_forecast(const operations::ForecastResult& result) {
  return ForecastText(result).format();
}

std::vector<std::string> notes_on(const operations::ForecastResult& result) {
  const forecast::Forecast& forecast = result.forecast;
  std::vector<std::string> notes;
  if (!forecast.has_history) {
    return notes;
  }

  for (const auto& [doubt, reason] :
       {std::pair(Doubt::MissingData, "data is missing, and nothing says when it comes"),
        std::pair(Doubt::Duration, "never timed, and taken to need no time"),
        std::pair(Doubt::Arrival, "outside data never timed, and taken to be there")}) {
    if (std::optional<std::string> note = note_on_doubt(forecast, doubt, reason)) {
      notes.push_back(std::move(*note));
    }
  }

  if (forecast.pace != 1) {
    notes.push_back(fmt::format(
        "note: jobs have just taken {:.1f} times as long as usual, and so will those that are due",
        forecast.pace));
  }
  for (const store::ProjectRecord& project : forecast.unserved_projects) {
    notes.push_back(fmt::format("note: no tick or worker is at work on {}; this supposes one",
                                scheduler::describe_project(project)));
  }
  return notes;
}

}  // namespace pwc::run_cli
