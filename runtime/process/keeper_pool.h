#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include <sys/resource.h>

#include "runtime/process/event_loop.h"
#include "runtime/process/keeper_messages.h"
#include "runtime/process/termination.h"
#include "runtime/support/descriptor.h"

namespace pwc::process {

// A tree is a command with all that it has started. It is for the event loop's thread.
class ProcessTree {
 public:
  explicit ProcessTree(pid_t keeper) : keeper_(keeper) {}

  // The report of a tree that is gone has been given.
  bool is_gone() const { return keeper_ == 0; }

  // The result is `is_gone`, and the call is repeated until that holds. In a hurry it kills at
  // once.
  bool end(bool is_hurried);

 private:
  friend class KeeperPool;

  pid_t keeper_;
  Termination termination_;
};

using ProcessTrees = std::vector<std::shared_ptr<ProcessTree>>;

// This does the same for several trees, and drops those that are gone.
bool end_all(ProcessTrees& trees, bool is_hurried);

// The pool is the runtime's side of its keepers. To start one takes longer than a short job does,
// so a keeper whose command has left nothing behind gets the next.
class KeeperPool {
 public:
  using OnReport = std::function<void(const Report&)>;

  // The pool raises this process's limit on open files. The jobs keep the one that it had.
  explicit KeeperPool(EventLoop& loop);

  KeeperPool(const KeeperPool&) = delete;
  KeeperPool& operator=(const KeeperPool&) = delete;

  // The commands that are still running are killed.
  ~KeeperPool();

  // `on_report` is called once, from the loop. A failure is thrown as a std::system_error.
  std::shared_ptr<ProcessTree> start(const Order& order, OnReport on_report);

 private:
  struct Keeper {
    // The socket is closed for a keeper that gets no further order.
    support::Descriptor socket;

    std::shared_ptr<ProcessTree> tree;
    OnReport on_report;
  };

  pid_t hand_over(const Order& order);
  pid_t launch();
  void dismiss(Keeper& keeper);
  void read_reports();
  void exited(pid_t id, int status);

  EventLoop& loop_;
  rlimit file_limit_{};

  // All keepers share this, so a running command needs no descriptor here.
  support::Pipe reports_;

  std::map<pid_t, Keeper> keepers_;
  std::vector<pid_t> idle_;
  std::size_t open_sockets_ = 0;
};

}  // namespace pwc::process
