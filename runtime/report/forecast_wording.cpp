#include "runtime/report/forecast_wording.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "runtime/report/wording.h"
#include "runtime/scheduler/deployment.h"
#include "runtime/support/first_few.h"
#include "runtime/support/prose.h"

namespace pwc::report {
namespace {

using forecast::Doubt;
using forecast::ExpectedRun;
using forecast::RunIndex;
using WaitKind = forecast::Wait::Kind;

std::string join_remarks(std::vector<std::string> remarks) {
  std::erase(remarks, "");
  return fmt::to_string(fmt::join(remarks, "; "));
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

std::string describe_end(const ExpectedRun& run) {
  if (run.state == run.last_state || run.last_state == store::State::Suspended) {
    return describe_state(run.last_state, run.note.substr(0, run.note.find('\n')));
  }
  if (run.state == store::State::Running) {
    return "is being stopped";
  }
  return run.gives_up ? "will time out" : "will be passed over";
}

std::string describe_attempt(const ExpectedRun& run) {
  if (run.is_repeated) {
    return "has to be repeated";
  }
  return run.is_overdue ? "is running, for longer than it lately has" : "is running";
}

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

  return fmt::format("note: the times of {} rest on {}: {}", support::counted(resting, "run"),
                     some_ids(forecast, std::vector(bases.begin(), bases.end())), reason);
}

}  // namespace

std::string some_ids(const forecast::Forecast& forecast, std::span<const RunIndex> runs) {
  constexpr std::size_t max_named = 2;

  std::vector<std::string> ids;
  for (const RunIndex index : runs) {
    ids.push_back(forecast.runs[index].id);
  }
  return support::first_few(ids, max_named);
}

std::string format_roughly(store::Duration duration) {
  using std::chrono::minutes;
  using std::chrono::seconds;

  const seconds rough = duration < minutes(1) ? std::chrono::ceil<seconds>(duration)
                                              : std::chrono::round<minutes>(duration);
  return time::format_seconds(rough.count());
}

store::Duration time_in_queue(const ExpectedRun& run) {
  return run.queueing && run.start ? *run.start - run.queueing->since : store::Duration();
}

std::string describe_step(const forecast::Forecast& forecast, RunIndex index) {
  const ExpectedRun& run = forecast.runs[index];
  if (!run.earliest_finish && run.wait.kind == WaitKind::Nothing) {
    return describe_end(run);
  }

  std::vector<std::string> remarks{
      run.state == store::State::Running ? describe_attempt(run) : "",
      describe_forecast_wait(run, run.queueing ? run.queueing->before : run.wait)};

  if (const store::Duration queued = time_in_queue(run); queued > store::Duration()) {
    remarks.push_back(
        fmt::format("waits {} for {}", format_roughly(queued), describe_queue(run.wait)));
  }
  if (run.origin == index && run.wait.run) {
    remarks.push_back("waits for itself, through " + forecast.runs[*run.wait.run].id);
  }
  if (run.doubt == Doubt::Duration && !run.cause) {
    remarks.emplace_back("has never been timed");
  }
  if (run.gives_up) {
    remarks.emplace_back("will time out");
  }
  return join_remarks(std::move(remarks));
}

std::string explain_outlook(const forecast::Forecast& forecast, RunIndex index) {
  const ExpectedRun& run = forecast.runs[index];

  if (run.outlook == ExpectedRun::Outlook::Ended || run.cause == index) {
    return describe_step(forecast, index);
  }
  if (run.cause) {
    return "held up by " + forecast.runs[*run.cause].id;
  }
  if (!forecast.has_history) {
    return "";
  }
  if (run.rests_on && run.rests_on != index) {
    return "rests on " + forecast.runs[*run.rests_on].id;
  }
  return run.finish ? "" : describe_step(forecast, index);
}

std::string describe_outlook(const forecast::Forecast& forecast, RunIndex index) {
  return join_remarks(
      {forecast.runs[index].is_late == true ? "late" : "", explain_outlook(forecast, index)});
}

std::vector<std::string> notes_on(const forecast::Forecast& forecast) {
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

}  // namespace pwc::report
