#include "runtime/process/job_runner.h"

#include <algorithm>
#include <functional>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "runtime/el/errors.h"
#include "runtime/el/secrets.h"
#include "runtime/plan/run_settings.h"
#include "runtime/scheduler/timing.h"

namespace pwc::process {

using scheduler::Outcome;

namespace {

// After this long, a wait for processes to end is explained.
constexpr std::chrono::milliseconds patience_with_processes = 500 * termination_interval;

Outcome not_started(const store::Record& record, std::string_view reason) {
  return {Outcome::Kind::NotStarted, fmt::format("cannot start {}: {}", record.id, reason)};
}

Command private_shell_command(const std::string& script) {
  return {{"/bin/sh", "-c", "--", std::string(el::script_starter)},
          {fmt::format("{}={}", el::script_variable, script)}};
}

// The scheduler reads no secret, so the URL that it gives has the names of the variables.
std::string with_secrets_revealed(std::string url) {
  const std::string mark = "$" + std::string(el::secret_prefix);

  for (std::size_t start = 0; (start = url.find(mark, start)) != std::string::npos;) {
    const std::size_t end =
        url.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", start + 1);
    const std::string variable = url.substr(start + 1, end - start - 1);
    const std::string value = el::read_secret(variable);

    url.replace(start, variable.size() + 1, value);
    start += value.size();
  }
  return url;
}

}  // namespace

JobRunner::JobRunner(const JobFiles& files, EventLoop& loop, Notifier& notifier,
                     LeaseWatchdog& watchdog, TailKeeper& tails, StartDriver start_driver,
                     store::Duration time_limit, OnFinished on_finished, OnWarning on_warning)
    : files_(files),
      loop_(loop),
      notifier_(notifier),
      watchdog_(watchdog),
      tails_(tails),
      start_driver_(std::move(start_driver)),
      default_time_limit_(time_limit),
      on_finished_(std::move(on_finished)),
      on_warning_(std::move(on_warning)),
      start_folder_(std::filesystem::current_path()),
      keepers_(loop) {}

void JobRunner::start(scheduler::Attempt attempt) {
  Job& job = jobs_[attempt.record.row];
  job.record = attempt.record;
  job.plan = attempt.plan;
  job.postponed = std::move(attempt);

  // An attempt that succeeded may have left processes behind. A log that was removed shows no lock.
  std::vector<std::filesystem::path> suspects;
  for (int earlier = 1; earlier < job.record.progress.attempt; ++earlier) {
    std::filesystem::path log = files_.log(job.record, earlier);
    const bool is_last = earlier + 1 == job.record.progress.attempt;

    if (std::error_code absent;
        is_log_in_use(log) || (is_last && !std::filesystem::exists(log, absent))) {
      suspects.push_back(std::move(log));
    }
  }

  if (!suspects.empty()) {
    job.leftovers = killer_for(std::move(suspects));
  }
  await_earlier_attempts(job);
}

LeftoverKiller JobRunner::killer_for(std::vector<std::filesystem::path> logs) const {
  return {std::move(logs), {.heeds_lock = !watchdog_.is_on_duty()}};
}

void JobRunner::await_earlier_attempts(Job& job) {
  if (!end_processes(job)) {
    loop_.after(termination_interval, [this, &job] { await_earlier_attempts(job); });
    return;
  }

  std::optional<scheduler::Attempt> attempt = std::exchange(job.postponed, std::nullopt);
  job.leftovers.reset();
  job.time_spent_ending = {};

  if (attempt && !job.outcome) {
    begin(job, std::move(*attempt));
  } else {
    see_out(job);
  }
}

void JobRunner::begin(Job& job, scheduler::Attempt attempt) {
  if (const store::Duration limit = time_limit_of(job); limit.count() > 0) {
    job.time_limit = loop_.after(limit, [this, &job, limit] {
      const double seconds = std::chrono::duration<double>(limit).count();
      stop(job, {Outcome::Kind::Failed, fmt::format("ran past its time limit of {} s", seconds),
                 job.script.text});
    });
  }

  guard(job, [&] {
    job.log_path = files_.create_log(job.record);
    job.environment = environment_of(job, attempt.run);
    watchdog_.watch(job.record, job.log_path);
    tails_.watch(job.record, job.log_path);
    if (!may_go_on(job)) {
      return;
    }

    if (const auto* batch = std::get_if<plan::Batch>(&job.plan->jobs[attempt.run.job].work)) {
      render_scripts(job, *batch, attempt.run.moment);
      start_next_script(job);
    } else {
      hand_to_driver(job, std::move(attempt));
    }
  });
}

store::Duration JobRunner::time_limit_of(const Job& job) const {
  const std::optional<std::int64_t> seconds =
      plan::duration_for(job.plan->time_limits, job.record.id);
  return seconds ? std::chrono::seconds(*seconds) : default_time_limit_;
}

std::vector<std::string> JobRunner::environment_of(const Job& job, const plan::Run& run) const {
  return {"PWC_JOB_ID=" + job.record.id,
          "PWC_DATE=" + time::format_date(job.record.date),
          "PWC_TIME=" + scheduler::format_time(store::to_time(run.moment.time), job.plan->zone),
          "PWC_ATTEMPT=" + std::to_string(job.record.progress.attempt),
          "PWC_START_DIR=" + start_folder_,
          fmt::format("{}={}", log_variable, job.log_path.native())};
}

void JobRunner::guard(Job& job, const std::function<void()>& step) {
  try {
    step();
  } catch (const el::EvaluationError& error) {
    conclude(job, {Outcome::Kind::Failed, error.what()});
  } catch (const std::system_error& error) {
    conclude(job, not_started(job.record, error.what()));
  }
}

std::shared_ptr<ProcessTree> JobRunner::launch(Job& job, Command command, Streams streams,
                                               const std::filesystem::path& log,
                                               KeeperPool::OnReport on_report) {
  command.environment.insert(command.environment.end(), job.environment.begin(),
                             job.environment.end());

  const auto take_report = [this, &job, on_report = std::move(on_report)](const Report& report) {
    job.loss.add(report.log_loss);

    if (report.kind == Report::Kind::KeeperDied) {
      job.leftovers = killer_for({job.log_path});
      stop(job, {Outcome::Kind::Failed, "lost its keeper, which " + describe_exit(report.status),
                 job.script.text});
    }
    on_report(report);
  };

  std::erase_if(job.trees, [](const auto& tree) { return tree->is_gone(); });
  return job.trees.emplace_back(keepers_.start({.command = std::move(command),
                                                .streams = streams,
                                                .log = log,
                                                .attempt_log = job.log_path,
                                                .log_mode = files_.log_mode(),
                                                .secret_marks = job.redactor->marks()},
                                               take_report));
}

void JobRunner::render_scripts(Job& job, const plan::Batch& batch, plan::Moment moment) {
  job.scripts = scripts_of(job.plan->expressions, batch, moment);

  const auto names_secret = [](const Script& script) {
    return script.text.find(el::secret_prefix) != std::string::npos;
  };
  if (std::ranges::any_of(job.scripts, names_secret)) {
    el::RunFacts facts;
    job.redactor->reveal_in(facts);
    moment.facts = &facts;

    job.revealed_scripts = scripts_of(job.plan->expressions, batch, moment);
  }
}

void JobRunner::start_next_script(Job& job) {
  if (job.scripts_started == job.scripts.size()) {
    conclude(job, {});
    return;
  }
  const std::size_t index = job.scripts_started++;
  job.script = std::move(job.scripts[index]);

  const bool has_secret =
      !job.revealed_scripts.empty() && job.revealed_scripts[index].text != job.script.text;
  launch(job,
         has_secret ? private_shell_command(job.revealed_scripts[index].text)
                    : Command{{"/bin/sh", "-c", "--", job.script.text}},
         {}, job.log_path, [this, &job](const Report& report) { script_ended(job, report); });
}

void JobRunner::fail_script(Job& job, const std::string& failure) {
  const std::string step = job.script.step.empty() ? "" : " in its step " + job.script.step;
  conclude(job, {Outcome::Kind::Failed, failure + step, job.script.text});
}

void JobRunner::hand_to_driver(Job& job, scheduler::Attempt attempt) {
  const auto on_end = [this, &job](Outcome outcome) {
    job.stop_driver = nullptr;

    if (outcome.kind == Outcome::Kind::Succeeded) {
      std::error_code left_for_pruning;
      std::filesystem::remove_all(work_folder_of(job.log_path), left_for_pruning);
    }
    if (may_go_on(job)) {
      conclude(job, std::move(outcome));
    }
  };

  files_.create_workflow_folders(job.log_path);
  job.stop_driver =
      start_driver_({.attempt = std::move(attempt),
                     .work_folder = work_folder_of(job.log_path),
                     .step_logs = step_folder_of(job.log_path),
                     .redactor = job.redactor,
                     .may_go_on = [this, &job] { return may_go_on(job); },
                     .start = std::bind_front(&JobRunner::launch, this, std::ref(job)),
                     .on_loss = [&job](const LostOutput& loss) { job.loss.add(loss); },
                     .on_end = on_end});
}

bool JobRunner::may_go_on(Job& job) {
  if (watchdog_.has_lapsed(job.record)) {
    stop(job, {Outcome::Kind::Stopped, "was stopped, since its lease could not be renewed"});
  }
  return !job.outcome;
}

void JobRunner::script_ended(Job& job, const Report& report) {
  // A job that was stopped has not succeeded, whatever its status says.
  if (!may_go_on(job)) {
    return;
  }

  if (report.kind == Report::Kind::HostTrouble) {
    conclude(job, not_started(job.record, report.problem.data()));
  } else if (report.kind == Report::Kind::BadCommand) {
    fail_script(job, std::string("could not be started: ") + report.problem.data());
  } else if (report.status != 0) {
    fail_script(job, describe_exit(report.status));
  } else {
    guard(job, [&] { start_next_script(job); });
  }
}

void JobRunner::conclude(Job& job, Outcome outcome) {
  // What a success leaves behind may be meant to stay. It is ended if the run is repeated.
  if (outcome.kind == Outcome::Kind::Succeeded) {
    job.trees.clear();
  }

  job.outcome = std::move(outcome);
  if (!job.postponed) {
    loop_.after({}, [this, &job] { see_out(job); });
  }
}

void JobRunner::stop(Job& job, Outcome outcome) {
  if (job.outcome) {
    return;
  }

  if (job.stop_driver) {
    job.stop_driver();
  }
  conclude(job, std::move(outcome));
}

void JobRunner::see_out(Job& job) {
  // A driver may start a process until it has noticed the stop.
  if (job.stop_driver || !end_processes(job)) {
    loop_.after(termination_interval, [this, &job] { see_out(job); });
    return;
  }

  // The runtime of a reclaimed job had no chance to remove the files that held a secret.
  if (job.is_reclaimed && !(job.leftovers && job.leftovers->is_held_up())) {
    std::error_code left_for_pruning;
    std::filesystem::remove_all(work_folder_of(job.log_path), left_for_pruning);
  }

  if (job.time_limit) {
    loop_.cancel(*job.time_limit);
  }

  watchdog_.release(job.log_path);

  const store::RowId row = job.record.row;
  Outcome outcome = std::move(job.outcome).value_or(Outcome{Outcome::Kind::Stopped});
  if (job.loss.bytes > 0) {
    outcome.note += (outcome.note.empty() ? "" : "; ") + job.loss.describe();
  }
  outcome.note = job.redactor->redact(outcome.note);
  outcome.command = job.redactor->redact(outcome.command);
  tails_.finish(row, job.log_path, outcome);

  jobs_.erase(row);
  on_finished_(row, std::move(outcome));
}

bool JobRunner::end_processes(Job& job) {
  if (job.leftovers && job.is_hurried) {
    job.leftovers->hurry();
  }

  // An interrupt need not wait for a job that the killer spares, since the next attempt does.
  const bool is_swept = !job.leftovers || job.leftovers->advance() ||
                        (job.is_interrupted && job.leftovers->is_held_up());
  if (end_all(job.trees, job.is_hurried) && is_swept) {
    return true;
  }

  job.time_spent_ending += termination_interval;
  if (job.time_spent_ending == patience_with_processes) {
    on_warning_(job.record.id +
                " waits for processes that cannot be ended from here: those of another account or "
                "store, or ones that hang in the kernel");
  }
  return false;
}

void JobRunner::reclaim(const store::Record& record) {
  Job& job = jobs_[record.row];
  job.record = record;
  job.log_path = files_.log(record);
  job.is_reclaimed = true;
  job.leftovers = killer_for({job.log_path});

  conclude(job, {Outcome::Kind::Stopped, "was cut off when its runtime died"});
}

void JobRunner::stop(store::RowId row) {
  Job& job = jobs_.at(row);
  stop(job, {Outcome::Kind::Stopped, "", job.script.text});
}

void JobRunner::stop_all() {
  for (auto& [row, job] : jobs_) {
    job.is_interrupted = true;
    job.is_hurried = job.outcome.has_value();

    if (job.is_hurried && job.stop_driver) {
      job.stop_driver();
    }
    stop(job, {Outcome::Kind::Stopped, "was interrupted"});
  }
}

void JobRunner::notify(const scheduler::Notification& notification, const store::Record& record) {
  scheduler::Notification revealed = notification;

  try {
    if (revealed.kind == scheduler::Notification::Kind::Http) {
      revealed.to.front() = with_secrets_revealed(revealed.to.front());
    }
    notifier_.send(revealed, record);
  } catch (const el::CallError& error) {
    on_warning_(fmt::format("could not send the notification of {}: {}", record.id, error.what()));
  }
}

}  // namespace pwc::process
