#include "runtime/process/job_runner.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <sys/file.h>

#include "runtime/plan/plan_error.h"
#include "runtime/plan/secrets.h"
#include "runtime/plan/time_limit.h"
#include "runtime/scheduler/timing.h"

namespace pwc::process {

using scheduler::Outcome;

namespace {

Command private_shell_command(const std::string& script) {
  return {{"/bin/sh", "-c", "--", std::string(plan::script_starter)},
          {fmt::format("{}={}", plan::script_variable, script)}};
}

// The scheduler reads no secret, so the URL that it gives has the names of the variables.
std::string with_secrets_revealed(std::string url) {
  const std::string mark = "$" + std::string(plan::secret_prefix);

  for (std::size_t start = 0; (start = url.find(mark, start)) != std::string::npos;) {
    const std::size_t end =
        url.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", start + 1);
    const std::string variable = url.substr(start + 1, end - start - 1);
    const std::string value = plan::read_secret(variable);

    url.replace(start, variable.size() + 1, value);
    start += value.size();
  }
  return url;
}

}  // namespace

JobRunner::JobRunner(const JobFiles& files, EventLoop& loop, Notifier& notifier, Warden& warden,
                     StartDriver start_driver, store::Duration time_limit, OnFinished on_finished,
                     OnWarning on_warning)
    : files_(files),
      loop_(loop),
      notifier_(notifier),
      warden_(warden),
      start_driver_(std::move(start_driver)),
      default_time_limit_(time_limit),
      on_finished_(std::move(on_finished)),
      on_warning_(std::move(on_warning)),
      start_folder_(std::filesystem::current_path()) {}

void JobRunner::start(scheduler::Attempt attempt) {
  Job& job = jobs_[attempt.record.row];
  job.record = attempt.record;
  job.plan = attempt.plan;
  job.log_path = files_.log(job.record);
  job.environment = environment_of(job, attempt.run);

  if (const store::Duration limit = time_limit_of(job); limit.count() > 0) {
    job.time_limit = loop_.after(limit, [this, &job, limit] {
      const double seconds = std::chrono::duration<double>(limit).count();
      stop(job, {Outcome::Kind::Failed, fmt::format("ran past its time limit of {} s", seconds),
                 job.script.text});
    });
  }

  guard(job, [&] {
    job.log = files_.create_log(job.record);
    ::flock(job.log.number(), LOCK_SH);
    warden_.watch(job.record, job.log_path);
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
  const std::optional<std::int64_t> seconds = plan::time_limit_for(*job.plan, job.record.id);
  return seconds ? std::chrono::seconds(*seconds) : default_time_limit_;
}

std::vector<std::string> JobRunner::environment_of(const Job& job, const plan::Run& run) const {
  return {"PWC_JOB_ID=" + job.record.id,
          "PWC_DATE=" + plan::format_date(job.record.date),
          "PWC_TIME=" + scheduler::format_time(store::to_time(run.moment.time), job.plan->zone),
          "PWC_ATTEMPT=" + std::to_string(job.record.progress.attempt),
          "PWC_START_DIR=" + start_folder_,
          fmt::format("{}={}", log_variable, job.log_path.native())};
}

void JobRunner::guard(Job& job, const std::function<void()>& step) {
  try {
    step();
  } catch (const plan::PlanError& error) {
    conclude(job, {Outcome::Kind::Failed, error.what()});
  } catch (const std::system_error& error) {
    conclude(job, {Outcome::Kind::NotStarted,
                   fmt::format("cannot start {}: {}", job.record.id, error.what())});
  }
}

pid_t JobRunner::launch(const Job& job, Command command, Streams streams) {
  command.environment.insert(command.environment.end(), job.environment.begin(),
                             job.environment.end());
  streams.marker = job.log.number();
  return spawn(command, streams);
}

void JobRunner::render_scripts(Job& job, const plan::Batch& batch, plan::Moment moment) {
  job.scripts = scripts_of(job.plan->expressions, batch, moment);

  const auto names_secret = [](const Script& script) {
    return script.text.find(plan::secret_prefix) != std::string::npos;
  };
  if (std::ranges::any_of(job.scripts, names_secret)) {
    plan::RunFacts facts;
    job.redactor->reveal_in(facts);
    moment.facts = &facts;

    job.revealed_scripts = scripts_of(job.plan->expressions, batch, moment);
    job.redacted_log.emplace(job.log_path, job.redactor);
  }
}

void JobRunner::start_next_script(Job& job) {
  if (job.scripts_started == job.scripts.size()) {
    conclude(job, {});
    return;
  }
  const std::size_t index = job.scripts_started++;
  job.script = std::move(job.scripts[index]);

  const bool has_secret = job.redacted_log && job.revealed_scripts[index].text != job.script.text;
  const int output = job.redacted_log ? job.redacted_log->number() : job.log.number();

  try {
    job.session = launch(job,
                         has_secret ? private_shell_command(job.revealed_scripts[index].text)
                                    : Command{{"/bin/sh", "-c", "--", job.script.text}},
                         {.output = output, .errors = output});
  } catch (const std::system_error& error) {
    if (is_host_trouble(error.code())) {
      throw;
    }
    fail_script(job, std::string("could not be started: ") + error.what());
    return;
  }

  job.has_child = true;
  loop_.on_exit(*job.session, [this, &job](int status) { exited(job, status); });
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
      std::filesystem::remove_all(files_.work(job.record), left_for_pruning);
    }
    if (may_go_on(job)) {
      conclude(job, std::move(outcome));
    }
  };

  files_.create_workflow_folders(job.record);
  job.stop_driver = start_driver_(
      {.attempt = std::move(attempt),
       .work_folder = files_.work(job.record),
       .step_logs = step_folder_of(job.log_path),
       .redactor = job.redactor,
       .may_go_on = [this, &job] { return may_go_on(job); },
       .spawn = [&job](Command command,
                       Streams streams) { return launch(job, std::move(command), streams); },
       .on_end = on_end});
}

bool JobRunner::may_go_on(Job& job) {
  if (warden_.has_lapsed(job.record)) {
    stop(job, {Outcome::Kind::Stopped, "was stopped, since its lease could not be renewed"});
  }
  return !job.outcome;
}

void JobRunner::exited(Job& job, int status) {
  job.has_child = false;

  // A job that was stopped has not succeeded, whatever its status says.
  if (!may_go_on(job)) {
    return;
  }

  if (status == 0) {
    guard(job, [&] { start_next_script(job); });
  } else {
    fail_script(job, describe_exit(status));
  }
}

// What a job that failed leaves in its session would run beside its next attempt.
void JobRunner::conclude(Job& job, Outcome outcome) {
  if (outcome.kind != Outcome::Kind::Succeeded && job.session) {
    job.sweep.emplace(job.session, std::nullopt);
  }

  job.outcome = std::move(outcome);
  loop_.after({}, [this, &job] { see_out(job); });
}

void JobRunner::stop(Job& job, Outcome outcome) {
  if (job.outcome) {
    return;
  }

  if (job.stop_driver) {
    job.stop_driver();
  }

  job.log = {};
  job.sweep.emplace(job.session, job.log_path);
  job.outcome = std::move(outcome);
  loop_.after({}, [this, &job] { see_out(job); });
}

void JobRunner::see_out(Job& job) {
  // A driver ends its own processes first, so that none is warned twice.
  if (job.stop_driver || (job.sweep && !job.sweep->advance()) || job.has_child) {
    loop_.after(sweep_interval, [this, &job] { see_out(job); });
    return;
  }

  // Its runtime had no chance to remove the files that held a secret.
  if (job.is_reclaimed) {
    std::error_code left_for_pruning;
    std::filesystem::remove_all(files_.work(job.record), left_for_pruning);
  }

  if (job.time_limit) {
    loop_.cancel(*job.time_limit);
  }

  warden_.release(job.log_path);

  const store::RowId row = job.record.row;
  Outcome outcome = std::move(job.outcome).value_or(Outcome{Outcome::Kind::Stopped});
  outcome.note = job.redactor->redact(outcome.note);
  outcome.command = job.redactor->redact(outcome.command);
  jobs_.erase(row);
  on_finished_(row, std::move(outcome));
}

void JobRunner::reclaim(const store::Record& record) {
  Job& job = jobs_[record.row];
  job.record = record;
  job.log_path = files_.log(record);
  job.is_reclaimed = true;

  stop(job, {Outcome::Kind::Stopped, "was cut off when its runtime died"});
  if (job.sweep && warden_.is_on_duty()) {
    job.sweep->ignore_lock();
  }
}

void JobRunner::stop_all() {
  for (auto& [row, job] : jobs_) {
    if (job.sweep) {
      job.sweep->hurry();
    }
    if (job.sweep && job.stop_driver) {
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
  } catch (const plan::CallError& error) {
    on_warning_(fmt::format("could not send the notification of {}: {}", record.id, error.what()));
  }
}

}  // namespace pwc::process
