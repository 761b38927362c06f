#include "runtime/process/job_runner.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include "runtime/plan/plan_error.h"
#include "runtime/plan/producers.h"
#include "runtime/scheduler/timing.h"

namespace pwc::process {
namespace {

namespace fs = std::filesystem;
using scheduler::Outcome;

constexpr store::Duration sweep_interval(20);

[[noreturn]] void fail_to_write(const fs::path& path) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

Descriptor create_file(const fs::path& path, int flags, mode_t mode) {
  flags |= O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;

  Descriptor file(::open(path.c_str(), flags, mode));
  if (!file.is_open() && errno == ENOENT) {
    fs::create_directories(path.parent_path());
    file = Descriptor(::open(path.c_str(), flags, mode));
  }
  if (!file.is_open()) {
    fail_to_write(path);
  }
  return file;
}

bool stays_inside(const fs::path& name) {
  return name.is_relative() && name.has_filename() && name.filename() != "." &&
         std::ranges::find(name, "..") == name.end();
}

// Gives why the task's files cannot be laid, or nothing.
std::optional<std::string> lay_files(const Task& task) {
  const fs::path folder = task.command.folder;
  fs::create_directories(folder);

  for (const Task::File& file : task.files) {
    if (!stays_inside(file.name)) {
      return fmt::format("its file `{}` would lie outside its folder", file.name);
    }
    if (!write_all(create_file(folder / file.name, 0, 0777).number(), file.content)) {
      fail_to_write(folder / file.name);
    }
  }
  return std::nullopt;
}

// These say nothing about the job, and would fail every other job too.
bool is_host_trouble(const std::error_code& code) {
  return code == std::errc::resource_unavailable_try_again ||
         code == std::errc::not_enough_memory || code == std::errc::too_many_files_open ||
         code == std::errc::too_many_files_open_in_system;
}

}  // namespace

JobRunner::JobRunner(const JobFiles& files, EventLoop& loop, Notifier& notifier, Warden& warden,
                     store::Duration time_limit, OnFinished on_finished)
    : files_(files),
      loop_(loop),
      notifier_(notifier),
      warden_(warden),
      default_time_limit_(time_limit),
      on_finished_(std::move(on_finished)),
      start_folder_(fs::current_path()) {}

void JobRunner::start(scheduler::Attempt attempt) {
  Job& job = jobs_[attempt.record.row];
  job.record = std::move(attempt.record);
  job.plan = std::move(attempt.plan);
  job.log_path = files_.log(job.record);
  job.environment = environment_of(job, attempt.run);

  if (const store::Duration limit = time_limit_of(job); limit.count() > 0) {
    job.time_limit = loop_.after(limit, [this, &job, limit] {
      const double seconds = std::chrono::duration<double>(limit).count();
      stop(job, {Outcome::Kind::Failed, fmt::format("ran past its time limit of {} s", seconds),
                 job.display});
    });
  }

  guard(job, [&] {
    job.log = create_file(job.log_path, O_APPEND, 0666);
    ::flock(job.log.number(), LOCK_SH);
    warden_.watch(job.record, job.log_path);
    if (!may_go_on(job)) {
      return;
    }

    job.procedure =
        procedure_of(*job.plan, attempt.run, std::move(attempt.facts), files_.work(job.record));
    proceed(job, job.procedure->first());
  });
}

store::Duration JobRunner::time_limit_of(const Job& job) const {
  const plan::TimeLimit* best = nullptr;

  for (const plan::TimeLimit& limit : job.plan->time_limits) {
    const bool is_longer = best == nullptr || limit.pattern.size() > best->pattern.size();
    if (is_longer && plan::matches_pattern(limit.pattern, job.record.id)) {
      best = &limit;
    }
  }
  return best == nullptr ? default_time_limit_ : std::chrono::seconds(best->seconds);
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

void JobRunner::proceed(Job& job, Procedure::Turn turn) {
  while (auto* task = std::get_if<Task>(&turn)) {
    const std::optional<std::string> obstacle = launch(job, std::move(*task));
    if (!obstacle) {
      return;
    }
    turn = job.procedure->after("could not be started: " + *obstacle);
  }
  conclude(job, std::get<Outcome>(std::move(turn)));
}

std::optional<std::string> JobRunner::launch(Job& job, Task task) {
  if (!task.command.folder.empty()) {
    job.has_folder = true;
    if (std::optional<std::string> obstacle = lay_files(task)) {
      return obstacle;
    }
  }

  std::vector<std::string>& environment = task.command.environment;
  environment.insert(environment.end(), job.environment.begin(), job.environment.end());

  try {
    job.session = spawn(task.command, {.output = job.log.number(), .errors = job.log.number()});
  } catch (const std::system_error& error) {
    if (is_host_trouble(error.code())) {
      throw;
    }
    return error.what();
  }

  job.display = std::move(task.display);
  job.has_child = true;
  loop_.on_exit(*job.session, [this, &job](int status) { exited(job, status); });
  return std::nullopt;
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
  if (may_go_on(job)) {
    guard(job,
          [&] { proceed(job, job.procedure->after(status == 0 ? "" : describe_exit(status))); });
  }
}

// What a job that failed leaves in its session would run beside its next attempt.
void JobRunner::conclude(Job& job, Outcome outcome) {
  if (outcome.kind != Outcome::Kind::Succeeded && job.session) {
    job.sweep.emplace(job.session, std::nullopt);
  }

  if (outcome.kind == Outcome::Kind::Succeeded && job.has_folder) {
    std::error_code left_for_pruning;
    fs::remove_all(files_.work(job.record), left_for_pruning);
  }

  job.outcome = std::move(outcome);
  loop_.after({}, [this, &job] { see_out(job); });
}

void JobRunner::stop(Job& job, Outcome outcome) {
  if (job.outcome) {
    return;
  }

  job.log = {};
  job.sweep.emplace(job.session, job.log_path);
  job.outcome = std::move(outcome);
  loop_.after({}, [this, &job] { see_out(job); });
}

void JobRunner::see_out(Job& job) {
  if ((job.sweep && !job.sweep->advance()) || job.has_child) {
    loop_.after(sweep_interval, [this, &job] { see_out(job); });
    return;
  }

  if (job.time_limit) {
    loop_.cancel(*job.time_limit);
  }

  warden_.release(job.log_path);

  const store::RowId row = job.record.row;
  Outcome outcome = std::move(job.outcome).value_or(Outcome{Outcome::Kind::Stopped});
  jobs_.erase(row);
  on_finished_(row, std::move(outcome));
}

void JobRunner::reclaim(const store::Record& record) {
  Job& job = jobs_[record.row];
  job.record = record;
  job.log_path = files_.log(record);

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
    stop(job, {Outcome::Kind::Stopped, "was interrupted"});
  }
}

void JobRunner::notify(const scheduler::Notification& notification, const store::Record& record) {
  notifier_.send(notification, record);
}

}  // namespace pwc::process
