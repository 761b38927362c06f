#include "runtime/process/keeper_pool.h"

#include <array>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "runtime/process/keeper.h"

namespace pwc::process {

bool ProcessTree::end(bool is_hurried) {
  if (is_hurried) {
    termination_.hurry();
  }
  if (!is_gone()) {
    termination_.advance(kept_by(keeper_, recent_processes()));
  }
  return is_gone();
}

bool end_all(ProcessTrees& trees, bool is_hurried) {
  std::erase_if(trees, [&](const auto& tree) { return tree->end(is_hurried); });
  return trees.empty();
}

KeeperPool::KeeperPool(EventLoop& loop) : loop_(loop), reports_(support::make_pipe()) {
  ::getrlimit(RLIMIT_NOFILE, &file_limit_);
  const rlimit raised{file_limit_.rlim_max, file_limit_.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &raised);

  ::fcntl(reports_.reader.number(), F_SETFL, O_NONBLOCK);
  loop_.on_input(reports_.reader.number(), [this] { read_reports(); });
}

KeeperPool::~KeeperPool() {
  loop_.on_input(-1, {});

  for (auto& [id, keeper] : keepers_) {
    loop_.forget(id);
    dismiss(keeper);
    if (keeper.on_report) {
      keeper.tree->end(/*is_hurried=*/true);
    }
  }

  // In a container there may be no init to reap them.
  for (const pid_t id : idle_) {
    ::waitpid(id, nullptr, 0);
  }
}

std::shared_ptr<ProcessTree> KeeperPool::start(const Order& order, OnReport on_report) {
  const pid_t id = hand_over(order);

  Keeper& keeper = keepers_.at(id);
  keeper.tree = std::make_shared<ProcessTree>(id);
  keeper.on_report = std::move(on_report);

  if (open_sockets_ > file_limit_.rlim_cur / 4) {
    dismiss(keeper);
  }
  return keeper.tree;
}

// An idle keeper may have been killed.
pid_t KeeperPool::hand_over(const Order& order) {
  while (true) {
    const bool is_new = idle_.empty();
    const pid_t id = is_new ? launch() : idle_.back();
    if (!is_new) {
      idle_.pop_back();
    }

    Keeper& keeper = keepers_.at(id);
    if (send_order(keeper.socket.number(), order)) {
      return id;
    }

    const int error = errno;
    dismiss(keeper);
    if (is_new) {
      throw std::system_error(error, std::generic_category(), "cannot reach its keeper");
    }
  }
}

pid_t KeeperPool::launch() {
  const support::Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  std::array<int, 2> ends{};
  if (!nowhere.is_open() ||
      ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category());
  }

  support::Descriptor socket(ends[0]);
  const support::Descriptor far_end(ends[1]);

  // A keeper may outlive the runtime, so it must not hold the runtime's own output open.
  const pid_t id = spawn(
      {.words = {"/proc/self/exe", std::string(keeper_command)}},
      {.input = far_end.number(), .output = reports_.writer.number(), .errors = nowhere.number()});
  ::prlimit(id, RLIMIT_NOFILE, &file_limit_, nullptr);

  keepers_[id].socket = std::move(socket);
  ++open_sockets_;
  loop_.on_exit(id, [this, id](int status) { exited(id, status); });
  return id;
}

void KeeperPool::dismiss(Keeper& keeper) {
  if (std::exchange(keeper.socket, {}).is_open()) {
    --open_sockets_;
  }
}

void KeeperPool::read_reports() {
  for (Report report; ::read(reports_.reader.number(), &report, sizeof(report)) > 0;) {
    Keeper& keeper = keepers_.at(report.keeper);

    if (report.has_left_processes) {
      dismiss(keeper);
    } else {
      std::exchange(keeper.tree, nullptr)->keeper_ = 0;
    }
    if (keeper.socket.is_open()) {
      idle_.push_back(report.keeper);
    }
    std::exchange(keeper.on_report, nullptr)(report);
  }
}

void KeeperPool::exited(pid_t id, int status) {
  read_reports();

  Keeper keeper = std::move(keepers_.extract(id).mapped());
  std::erase(idle_, id);
  dismiss(keeper);

  if (keeper.tree) {
    keeper.tree->keeper_ = 0;
  }
  if (keeper.on_report) {
    keeper.on_report({.keeper = id, .kind = Report::Kind::KeeperDied, .status = status});
  }
}

}  // namespace pwc::process
