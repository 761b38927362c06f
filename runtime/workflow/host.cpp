#include "runtime/workflow/host.h"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <pwd.h>

#include "runtime/process/mounts.h"
#include "runtime/process/sweep.h"
#include "runtime/workflow/errors.h"
#include "runtime/workflow/sealed_step.h"

namespace pwc::workflow {
namespace {

std::string why_not_started(const process::Command& command, const std::system_error& error) {
  if (error.code() != std::errc::no_such_file_or_directory) {
    return error.what();
  }

  std::error_code unreadable;
  const std::filesystem::path own_file =
      std::filesystem::path(command.folder) / command.words.front();
  return std::filesystem::exists(own_file, unreadable)
             ? "its `#!` line names no program, as when the file has Windows line ends"
             : "it is not installed, or not on PATH";
}

}  // namespace

// Only the event loop's thread touches this.
struct Host::Child {
  std::promise<int> result;
  pid_t id = 0;
  std::optional<int> status;
  std::optional<process::Sweep> sweep;
  bool is_stopped = false;
};

Host::Host(process::Assignment assignment, process::EventLoop& loop, store::Store& store,
           const std::vector<plan::Mount>& mounts)
    : assignment_(std::move(assignment)),
      loop_(loop),
      post_(loop.post()),
      store_(store),
      mounts_(process::all_mounts(plan(), mounts)) {}

void Host::stop() {
  is_hurried_ = !stop_.request_stop();
}

int Host::run(const process::Command& command, process::Streams streams,
              const std::stop_token& stop) {
  const auto child = std::make_shared<Child>();
  std::future<int> result = child->result.get_future();

  post_([this, child, command, streams, stop] {
    try {
      if (stop.stop_requested() || !assignment_.may_go_on()) {
        throw Stopped();
      }
      launch(child, command, streams);
    } catch (...) {
      child->result.set_exception(std::current_exception());
    }
  });

  const std::stop_callback on_stop(stop, [this, child] {
    post_([this, child] {
      if (child->id != 0 && !child->status) {
        child->is_stopped = true;
        sweep(child);
      }
    });
  });
  return result.get();
}

void Host::launch(const std::shared_ptr<Child>& child, const process::Command& command,
                  process::Streams streams) {
  try {
    child->id = assignment_.spawn(command, streams);
  } catch (const std::system_error& error) {
    if (process::is_host_trouble(error.code())) {
      throw;
    }
    throw MissingProgram(launcher_error,
                         fmt::format("could not start `{}`: {}", command.words.front(),
                                     why_not_started(command, error)));
  }

  loop_.on_exit(child->id, [this, child](int status) {
    child->status = status;
    child->is_stopped = child->is_stopped || !assignment_.may_go_on();

    if (status == 0 && !child->is_stopped) {
      child->result.set_value(status);
    } else if (!child->sweep) {
      sweep(child);
    }
  });
}

void Host::sweep(const std::shared_ptr<Child>& child) {
  child->sweep.emplace(child->id, std::nullopt);
  see_out(child);
}

void Host::see_out(const std::shared_ptr<Child>& child) {
  if (child->sweep && is_hurried_) {
    child->sweep->hurry();
  }

  if ((child->sweep && !child->sweep->advance()) || !child->status) {
    loop_.after(process::sweep_interval, [this, child] { see_out(child); });
  } else if (child->is_stopped) {
    child->result.set_exception(std::make_exception_ptr(Stopped()));
  } else {
    child->result.set_value(*child->status);
  }
}

// A step's result may be hours of work, so a store that is away is waited for.
void Host::use_store(const std::function<void()>& use) {
  while (true) {
    const auto task = std::make_shared<std::packaged_task<void()>>(use);
    std::future<void> result = task->get_future();
    post_([task] { (*task)(); });

    try {
      result.get();
      return;
    } catch (const store::StoreUnavailable&) {
      sleep_for(std::chrono::milliseconds(500), stop_token());
    }
  }
}

void Host::save(const store::StepRecord& step) try {
  const store::Record& run = attempt().record;

  use_store([&] {
    store::Transaction transaction(store_);

    // Another host may have taken the run over.
    if (!store::still_running(store_, run)) {
      throw Stopped();
    }

    store_.save_step(run.row, sealed(step, *redactor()));
    transaction.commit();

    // To lose the mere start of a step loses nothing.
    if (step.state != store::State::Running || !step.data.empty()) {
      store_.sync();
    }
  });

} catch (const store::StoreLost&) {
  // The runtime reports that, and the workflow runs to its end as any other job does.
}

std::vector<store::StepRecord> Host::load_steps() {
  std::vector<store::StepRecord> steps;
  use_store([&] { steps = store::current_steps(store_, attempt().record); });

  for (store::StepRecord& step : steps) {
    unseal(step, *redactor());
  }
  return steps;
}

std::string Host::file_name_of(const std::string& step) {
  const std::lock_guard lock(mutex_);
  const int number = step_numbers_.try_emplace(step, step_numbers_.size() + 1).first->second;
  return process::step_file_name(number, step);
}

std::filesystem::path Host::log_of(const std::string& step) {
  return assignment_.step_logs / (file_name_of(step) + ".log");
}

std::filesystem::path Host::folder_of(const std::string& step) {
  return assignment_.work_folder / file_name_of(step);
}

void Host::blame(const std::string& step) {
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
