#include "runtime/process/keeper.h"

#include <chrono>
#include <csignal>
#include <list>
#include <optional>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "runtime/process/job_files.h"
#include "runtime/process/keeper_messages.h"
#include "runtime/support/files.h"

namespace pwc::process {
namespace {

// A filter such as `> >(tee FILE)` ends just after its shell, and still has the last lines.
constexpr std::chrono::milliseconds time_for_stragglers(100);

constexpr std::chrono::milliseconds no_limit(-1);

// An outlet is a pipe, and the file that its content goes to.
struct Outlet {
  support::Descriptor pipe;
  LogWriter writer;
  bool is_log = false;

  // This takes no more than is there, so a program that goes on writing cannot hold the keeper up.
  void copy() {
    int size = 0;
    if (!pipe.is_open() || ::ioctl(pipe.number(), FIONREAD, &size) != 0 || size == 0) {
      return;
    }

    std::string block(size, '\0');
    if (const ssize_t count = ::read(pipe.number(), block.data(), block.size()); count > 0) {
      writer.write({block.data(), static_cast<std::size_t>(count)});
    }
  }

  void close() {
    copy();
    writer.finish();
    pipe = {};
  }
};

// The custody of a command lasts from its start to the end of the last process below it.
class Custody {
 public:
  Custody(const Order& order, int child_signals)
      : order_(order), child_signals_(child_signals), redactor_(order.secret_marks) {}

  // The report is given once the command has ended.
  Report run() {
    try {
      start();
    } catch (const std::system_error& error) {
      return refusal(error);
    }

    while (!status_) {
      wait(no_limit);
    }

    using Clock = std::chrono::steady_clock;
    const Clock::time_point deadline = Clock::now() + time_for_stragglers;
    for (Clock::time_point now; has_children_ && (now = Clock::now()) < deadline;) {
      wait(std::chrono::ceil<std::chrono::milliseconds>(deadline - now));
    }

    Report report{.status = *status_, .has_left_processes = has_children_};
    for (Outlet& outlet : outlets_) {
      has_children_ ? outlet.copy() : outlet.close();
      (outlet.is_log ? report.log_loss : report.stream_loss).add(outlet.writer.loss());
    }

    if (has_children_) {
      go_on_alone();
    }
    return report;
  }

  void outlast_children() {
    while (has_children_) {
      wait(no_limit);
    }
    for (Outlet& outlet : outlets_) {
      outlet.close();
    }
  }

 private:
  void start() {
    const support::Descriptor marker = create_file(order_.attempt_log, O_APPEND, order_.log_mode);
    ::flock(marker.number(), LOCK_SH);
    ::dup2(marker.number(), keeper_marker_descriptor);

    // A runtime that died before the mark was there may have a successor that has seen no mark.
    if (pollfd reports{STDOUT_FILENO}; ::poll(&reports, 1, 0) > 0) {
      throw std::system_error(EPIPE, std::generic_category());
    }

    const support::Descriptor log =
        open_outlet(create_file(order_.log, O_APPEND, order_.log_mode), true);
    const support::Descriptor output = open_stream(order_.streams.output);
    const support::Descriptor errors = open_stream(order_.streams.errors);

    is_host_ready_ = true;
    command_ = spawn(order_.command, {.input = order_.streams.input,
                                      .output = (output.is_open() ? output : log).number(),
                                      .errors = (errors.is_open() ? errors : log).number(),
                                      .marker = marker.number()});
  }

  // The result is the end of the pipe that the command writes to.
  support::Descriptor open_outlet(support::Descriptor file, bool is_log) {
    support::Pipe pipe = support::make_pipe();
    outlets_.push_back(
        {std::move(pipe.reader), {std::move(file), is_log ? redactor_ : no_secrets_}, is_log});
    return std::move(pipe.writer);
  }

  support::Descriptor open_stream(int file) {
    return file < 0 ? support::Descriptor()
                    : open_outlet(support::Descriptor(::fcntl(file, F_DUPFD_CLOEXEC, 0)), false);
  }

  Report refusal(const std::system_error& error) const {
    const bool is_bad_command = is_host_ready_ && !is_host_trouble(error.code());

    Report report{.kind = is_bad_command ? Report::Kind::BadCommand : Report::Kind::HostTrouble,
                  .status = error.code().value()};
    std::string_view(error.what()).copy(report.problem.data(), report.problem.size() - 1);
    return report;
  }

  // The pipe for reports shows an error once the runtime is gone.
  void wait(std::chrono::milliseconds limit) {
    std::vector<pollfd> sources{{child_signals_, POLLIN}, {is_alone_ ? -1 : STDOUT_FILENO}};
    for (const Outlet& outlet : outlets_) {
      sources.push_back({outlet.pipe.number(), POLLIN});
    }
    ::poll(sources.data(), sources.size(), static_cast<int>(limit.count()));

    if (sources[0].revents != 0) {
      reap();
    }
    if (sources[1].revents != 0) {
      go_on_alone();
    }

    auto source = sources.begin() + 2;
    for (Outlet& outlet : outlets_) {
      if (const int events = (source++)->revents; (events & POLLHUP) != 0) {
        outlet.close();
      } else if (events != 0) {
        outlet.copy();
      }
    }
  }

  void reap() {
    signalfd_siginfo signal{};
    [[maybe_unused]] const ssize_t size = ::read(child_signals_, &signal, sizeof(signal));

    int status = 0;
    pid_t child = 0;
    while ((child = ::waitpid(-1, &status, WNOHANG)) > 0) {
      if (child == command_ && !status_) {
        status_ = status;
      }
    }
    has_children_ = child == 0;
  }

  void go_on_alone() {
    is_alone_ = true;
    ::prctl(PR_SET_NAME, lone_keeper_name);
  }

  const Order& order_;
  int child_signals_;
  Redactor redactor_;
  Redactor no_secrets_;
  std::list<Outlet> outlets_;

  bool is_host_ready_ = false;
  pid_t command_ = 0;
  std::optional<int> status_;
  bool has_children_ = true;
  bool is_alone_ = false;
};

support::Descriptor take_child_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGCHLD);
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  return support::Descriptor(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
}

}  // namespace

// A command is in its keeper's session for a moment, until it has made its own.
std::vector<Process> kept_by(pid_t keeper, const ProcessTable& table) {
  std::vector<Process> kept = table.descendants_of(keeper);
  std::erase_if(kept, [&](const Process& process) { return process.session == keeper; });
  return kept;
}

void serve_as_keeper() {
  // A service manager sends the first three to every process, and the jobs' last words must be
  // kept.
  for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGPIPE}) {
    std::signal(number, SIG_IGN);
  }
  ::prctl(PR_SET_NAME, keeper_name);

  const support::Descriptor child_signals = take_child_signals();
  const support::Descriptor no_marker(::fcntl(keeper_marker_descriptor, F_DUPFD_CLOEXEC, 0));
  if (!child_signals.is_open() || ::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot keep processes");
  }

  std::vector<support::Descriptor> streams;
  while (const std::optional<Order> order = receive_order(STDIN_FILENO, streams)) {
    Custody custody(*order, child_signals.number());
    Report report = custody.run();
    report.keeper = ::getpid();

    if (!report.has_left_processes) {
      ::dup2(no_marker.number(), keeper_marker_descriptor);
    }
    streams.clear();
    support::write_all(STDOUT_FILENO, {reinterpret_cast<const char*>(&report), sizeof(report)});

    if (report.has_left_processes) {
      custody.outlast_children();
      return;
    }
  }
}

}  // namespace pwc::process
