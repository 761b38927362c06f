#include "runtime/report/wording.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "runtime/support/first_few.h"
#include "runtime/support/prose.h"
#include "runtime/support/shell_words.h"

namespace pwc::report {
namespace {

std::string format_zoned(const scheduler::ZonedTime& time) {
  return scheduler::format_time(time.time, time.zone);
}

std::string remarks_on(const operations::Step& step) {
  std::string text = note_of(step);
  text = text.substr(0, text.find('\n'));

  if (step.retries > 0) {
    text += fmt::format(" (retry {})", step.retries);
  }
  if (!step.is_of_last_attempt) {
    text += fmt::format(" (in attempt {})", step.attempt);
  }
  return text.substr(text.starts_with(' ') ? 1 : 0);
}

std::string describe_producer(const operations::Producer& producer) {
  if (producer.state) {
    return describe_state(*producer.state,
                          producer.state == store::State::Waiting ? "" : producer.note);
  }
  if (producer.was_deleted) {
    return "was deleted";
  }
  return fmt::format("was never run: {} is not registered for it",
                     time::format_date(producer.date));
}

std::string describe_notice(const scheduler::Notice& notice) {
  using enum scheduler::Notice::Kind;

  switch (notice.kind) {
    case NewProject:
      return "this plan begins a new project, beside those that the store has";
    case JobsRetired:
      return "no longer in the project, and so not started any more: " +
             support::first_few(notice.jobs);
    case ActionsLeftOut:
      return fmt::format(
          "`{}` had ended, so ticks have left out its actions of {},{}: `pwc-run run` backfills "
          "them",
          notice.jobs.front(), time::format_date(notice.dates.first),
          time::format_date(notice.dates.last));
    case NotBegun:
      return fmt::format("nothing is registered until {}, where `--since` has put the beginning",
                         time::format_date(notice.dates.first));
    case TookBackRuns:
      return fmt::format(
          "took back {} that had been registered early, by the tick at {} or before it",
          support::counted(notice.count, "run"), format_zoned(notice.last_tick));
    case CatchingUp:
      return fmt::format("catching up on the {} days since the last tick, at {}", notice.count,
                         format_zoned(notice.last_tick));
  }
  return "";
}

}  // namespace

std::string format_duration(store::Duration duration) {
  const std::int64_t seconds = std::chrono::floor<std::chrono::seconds>(duration).count();

  if (seconds < time::seconds_per_minute) {
    return fmt::format("{}.{}s", seconds, duration.count() % 1000 / 100);
  }
  if (seconds < time::seconds_per_hour) {
    return fmt::format("{}m{:02}s", seconds / 60, seconds % 60);
  }
  return fmt::format("{}h{:02}m", seconds / 3600, seconds % 3600 / 60);
}

std::string format_tally(const scheduler::Tally& tally) {
  using enum store::State;
  std::string text = support::counted(tally.total(), "run");
  const char* separator = ": ";

  for (const store::State state :
       {Succeeded, Failed, TimedOut, Discarded, Skipped, Suspended, Running, Waiting}) {
    if (tally[state] > 0) {
      text += fmt::format("{}{} {}", separator, tally[state], store::name_of(state));
      separator = ", ";
    }
  }
  return text;
}

std::string format_steps(const std::vector<operations::Step>& steps, std::string_view margin) {
  std::size_t width = 0;
  for (const operations::Step& step : steps) {
    width = std::max(width, step.path.size());
  }

  std::string lines;
  for (const operations::Step& step : steps) {
    const std::string took =
        step.started && step.finished ? format_duration(*step.finished - *step.started) : "";

    lines +=
        support::table_line(fmt::format("{}step {:<{}}  {:<9}  {:>6}  {}", margin, step.path, width,
                                        store::name_of(step.state), took, remarks_on(step)));
  }
  return lines;
}

std::string note_of(const operations::Step& step) {
  return step.was_cut_off ? "was cut off" : step.note;
}

std::string format_location(const operations::LogLocation& log) {
  return log.path.string() + (log.host.empty() ? "" : " on the host " + log.host);
}

std::string describe_source(const operations::AttemptLog& log) {
  using enum operations::AttemptLog::Status;
  const std::string place = format_location({log.path, log.host});

  if (log.is_tail) {
    return fmt::format("this is the log's tail, from the store; the file {} {}",
                       log.host.empty() ? "cannot be read:" : "is", place);
  }
  if (log.status == OnOtherHost) {
    return "the log is not on this host, and the store has none of it; it is " + place;
  }
  return log.status == Gone ? "the log is gone: " + place : "";
}

std::string describe_lack(const operations::AttemptLog& log, const std::string& step) {
  return log.status == operations::AttemptLog::Status::NoSuchStep
             ? fmt::format("no step `{}` was started", step)
             : describe_source(log);
}

std::string format_failure(const std::optional<operations::FailedCommand>& failure,
                           std::string_view margin) {
  if (!failure) {
    return "";
  }

  std::string command = support::indented(failure->command, "  ");
  command.front() = '$';
  return support::indented(
      fmt::format("{}{}log: {}{}", command, support::indented(failure->log_tail, "| "),
                  format_location(failure->log),
                  failure->log.is_tail ? " (these lines are from its tail in the store)" : ""),
      margin);
}

std::string describe_state(store::State state, const std::string& note) {
  constexpr std::array<std::string_view, store::state_names.size()> phrases{
      "is waiting",   "is running", "succeeded",   "failed",
      "is suspended", "timed out",  "was skipped", "was discarded"};

  return fmt::format("{}{}{}", phrases[static_cast<std::size_t>(state)], note.empty() ? "" : ": ",
                     note);
}

std::string describe_state(const store::Progress& progress) {
  return describe_state(progress.state, progress.note);
}

std::string describe(const operations::UnmetNeed& need) {
  if (!need.producer) {
    return fmt::format("needs `{}`, which nothing in the plan produces", need.product);
  }
  return fmt::format("needs `{}` from {}, which {}", need.product, need.producer->id,
                     describe_producer(*need.producer));
}

std::string describe(const operations::TimeWait& wait) {
  using Kind = operations::TimeWait::Kind;

  if (wait.kind == Kind::Retry) {
    return fmt::format("waits until {} for a retry, since it {}", format_zoned(wait.until),
                       wait.failure);
  }
  return fmt::format("waits for {}, {}",
                     wait.kind == Kind::StartTime ? "its start time" : "the end of its period",
                     format_zoned(wait.until));
}

std::string describe(const operations::RecordedNote& note) {
  return note.text;
}

std::string describe(const operations::PausedJob& paused) {
  return fmt::format("waits for its job `{}`, which is {}", paused.job,
                     paused.pause ? describe(*paused.pause) : "paused");
}

std::string describe(const scheduler::PoolUse& pool) {
  return scheduler::describe_wait(pool);
}

std::string exact_pattern(const std::string& name) {
  std::string pattern = "^";
  for (const char byte : name) {
    const bool is_special = absl::ascii_ispunct(byte) && byte != '_' && byte != '-';
    pattern += is_special ? std::string{'\\', byte} : std::string{byte};
  }
  return support::shell_word(pattern + "$");
}

std::string how_to_resume(const operations::PausedJob& paused, const std::string& store_option) {
  return fmt::format("to resume it: pwc-run resume {}{}", exact_pattern(paused.job), store_option);
}

std::string describe(const operations::ExemptRun& run) {
  const store::Beginning& beginning = run.project_beginning;

  switch (run.exemption) {
    case scheduler::Exemption::BeforeProject:
      return beginning.time
                 ? "was due before the project began, at " +
                       format_zoned({*beginning.time, run.zone})
                 : "is before the project's first date, " + time::format_date(beginning.date);
    case scheduler::Exemption::OnLoop:
      return "is from before its job began, which is on a loop and could not start otherwise";
    case scheduler::Exemption::Renamed:
      return "has taken the place of a run of an earlier plan, which succeeded";
    case scheduler::Exemption::Pruned:
      return "succeeded, and was pruned";
    case scheduler::Exemption::LookedFor:
      return "has a done-flag that is looked for";
    default:
      return "is not among the runs chosen";
  }
}

std::string describe_orphan(operations::Orphan orphan) {
  return fmt::format("{}, so nothing will run it", operations::cause_of(orphan));
}

std::string describe_expiry(time::Day last_date) {
  return fmt::format(
      "the plan has no PBC runs after {}\nhelp: set `dates` in pwc.toml, and build the plan again",
      time::format_date(last_date));
}

std::vector<std::string> messages_on(const scheduler::Registration& registration) {
  std::vector<std::string> messages;

  for (const scheduler::Notice& notice : registration.notices) {
    messages.push_back("note: " + describe_notice(notice));
  }
  if (const auto pruned = static_cast<std::int64_t>(registration.pruned); pruned > 0) {
    messages.push_back(fmt::format("warning: {} that had succeeded and been pruned now {} as new",
                                   support::counted(pruned, "run"),
                                   pruned == 1 ? "counts" : "count"));
  }
  return messages;
}

std::vector<std::string> messages_on(const operations::Assumptions& assumptions) {
  std::vector<std::string> messages;

  for (const auto& [product, producer, is_whole] : assumptions.listed) {
    messages.push_back(fmt::format(
        "note: `{}` counts as {}: {}", product, is_whole ? "met" : "met in part",
        producer ? producer->id + " " + describe(*producer) : "it is declared external"));
  }
  if (assumptions.unlisted > 0) {
    messages.push_back(fmt::format("note: and {} more that count as met", assumptions.unlisted));
  }
  return messages;
}

std::vector<std::string> messages_on(const operations::Waits& waits,
                                     const std::string& store_option) {
  const auto in_words = [](const auto& reason) { return describe(reason); };
  std::vector<std::string> messages;

  for (const operations::Wait& wait : waits.roots) {
    messages.push_back(fmt::format("note: {} {}", wait.run, std::visit(in_words, wait.reason)));
    if (const auto* paused = std::get_if<operations::PausedJob>(&wait.reason)) {
      messages.push_back("help: " + how_to_resume(*paused, store_option));
    }
  }
  if (waits.first_run) {
    messages.push_back(fmt::format("help: `pwc-run why {}{}` follows a wait to its root",
                                   support::shell_word(*waits.first_run), store_option));
  }
  return messages;
}

}  // namespace pwc::report
