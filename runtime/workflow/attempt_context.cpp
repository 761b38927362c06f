#include "runtime/workflow/attempt_context.h"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <filesystem>
#include <future>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

#include <fmt/core.h>
#include <pwd.h>

#include "runtime/plan/mounts.h"
#include "runtime/workflow/errors.h"
#include "runtime/workflow/step_secrets.h"

namespace pwc::workflow {
namespace {

std::string why_not_started(const process::Command& command, const process::Report& report) {
  if (report.status != ENOENT) {
    return report.problem.data();
  }

  std::error_code unreadable;
  const std::filesystem::path own_file =
      std::filesystem::path(command.folder) / command.words.front();
  return std::filesystem::exists(own_file, unreadable)
             ? "its `#!` line names no program, as when the file has Windows line ends"
             : "it is not installed, or not on PATH";
}

// A delivery takes a command's report from the event loop's thread to the one that waits for it.
struct Delivery {
  std::mutex mutex;
  std::condition_variable_any arrival;

  std::optional<process::Report> report;

  // A report is late if the attempt had been stopped when it came.
  bool is_late = false;
};

}  // namespace

AttemptContext::AttemptContext(process::Assignment assignment, process::EventLoop& loop,
                               store::Store& store, const std::vector<plan::Mount>& mounts)
    : assignment_(std::move(assignment)),
      post_(loop.post()),
      store_(store),
      mounts_(plan::all_mounts(plan(), mounts)) {}

void AttemptContext::stop() {
  is_hurried_ = !stop_.request_stop();
}

process::Report AttemptContext::run(const std::string& step, const process::Command& command,
                                    process::Streams streams, const std::stop_token& stop) {
  const auto delivery = std::make_shared<Delivery>();
  const auto deliver = [this, delivery](const process::Report& report) {
    const bool is_late = !assignment_.may_go_on();

    const std::lock_guard lock(delivery->mutex);
    delivery->report = report;
    delivery->is_late = is_late;
    delivery->arrival.notify_one();
  };

  std::shared_ptr<process::ProcessTree> tree;
  on_loop([&] {
    if (stop.stop_requested() || !assignment_.may_go_on()) {
      throw Stopped();
    }
    tree = assignment_.start(command, streams, log_of(step), deliver);

    std::erase_if(trees_, [](const auto& entry) { return entry.second->is_gone(); });
    trees_.emplace(step, tree);
  });

  std::unique_lock lock(delivery->mutex);
  delivery->arrival.wait(lock, stop, [&] { return delivery->report.has_value(); });
  const std::optional<process::Report> report = delivery->is_late ? std::nullopt : delivery->report;
  lock.unlock();

  if (!report || (report->status != 0 && report->has_left_processes)) {
    end({tree});
  }
  if (!report) {
    throw Stopped();
  }

  if (report->kind == process::Report::Kind::HostTrouble) {
    throw std::runtime_error(report->problem.data());
  }
  if (report->kind == process::Report::Kind::BadCommand) {
    throw MissingProgram(launcher_error,
                         fmt::format("could not start `{}`: {}", command.words.front(),
                                     why_not_started(command, *report)));
  }
  return *report;
}

void AttemptContext::end_processes_of(const std::string& step) {
  process::ProcessTrees trees;

  // The steps of a sub-workflow's retry are under `STEP#2/` and so on.
  on_loop([&] {
    for (const auto& [path, tree] : trees_) {
      if (path == step || path.starts_with(step + "/") || path.starts_with(step + "#")) {
        trees.push_back(tree);
      }
    }
  });
  end(std::move(trees));
}

void AttemptContext::end(process::ProcessTrees trees) {
  while (!trees.empty()) {
    on_loop([&] { process::end_all(trees, is_hurried_); });

    if (!trees.empty()) {
      std::this_thread::sleep_for(process::termination_interval);
    }
  }
}

void AttemptContext::note_loss(const process::LostOutput& loss) {
  if (loss.bytes > 0) {
    on_loop([&] { assignment_.on_loss(loss); });
  }
}

void AttemptContext::on_loop(const std::function<void()>& work) {
  const auto task = std::make_shared<std::packaged_task<void()>>(work);
  std::future<void> result = task->get_future();
  post_([task] { (*task)(); });
  result.get();
}

// A step's result may be hours of work, so a store that is away is waited for.
void AttemptContext::use_store(const std::function<void()>& use) {
  while (true) {
    try {
      on_loop(use);
      return;
    } catch (const store::StoreUnavailable&) {
      sleep_for(std::chrono::milliseconds(500), stop_token());
    }
  }
}

void AttemptContext::save(const store::StepRecord& step) {
  const store::Record& run = attempt().record;

  const auto write = [&] {
    store::Transaction transaction(store_);

    // Another host may have taken the run over.
    if (!store::still_running(store_, run)) {
      throw Stopped();
    }

    store_.save_step(run.row, with_placeholders(step, *redactor()));
    transaction.commit();

    // To lose the mere start of a step loses nothing.
    if (step.state != store::State::Running || !step.data.empty()) {
      store_.sync();
    }
  };

  try {
    use_store(write);
  } catch (const store::StoreLost&) {
    // The runtime reports that, and the workflow runs to its end as any other job does.
  }
}

std::vector<store::StepRecord> AttemptContext::load_steps() {
  std::vector<store::StepRecord> steps;
  use_store([&] { steps = store::current_steps(store_, attempt().record); });

  for (store::StepRecord& step : steps) {
    restore_secrets(step, *redactor());
  }
  return steps;
}

std::string AttemptContext::file_name_of(const std::string& step) {
  const std::lock_guard lock(mutex_);
  const int number = step_numbers_.try_emplace(step, step_numbers_.size() + 1).first->second;
  return process::step_file_name(number, step);
}

std::filesystem::path AttemptContext::log_of(const std::string& step) {
  return assignment_.step_logs / (file_name_of(step) + ".log");
}

std::filesystem::path AttemptContext::folder_of(const std::string& step) {
  return assignment_.work_folder / file_name_of(step);
}

void AttemptContext::link_failure_log(const std::string& step) {
  std::error_code shown_without_it;
  std::filesystem::create_symlink(
      log_of(step).filename(), assignment_.step_logs / process::failed_step_link, shown_without_it);
}

std::string user_name() {
  std::array<char, 4096> buffer{};
  passwd entry{};
  passwd* found = nullptr;
  ::getpwuid_r(::geteuid(), &entry, buffer.data(), buffer.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(::geteuid());
}

void sleep_for(store::Duration duration, const std::stop_token& stop) {
  // The steady clock counts nanoseconds, which last for 292 years.
  const store::Duration century = std::chrono::years(100);

  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::min(duration, century),
                                         [] { return false; });
  if (stop.stop_requested()) {
    throw Stopped();
  }
}

}  // namespace pwc::workflow
