// This runs workflows with the real interpreter, event loop, store and files. Only the programs are
// played, so that a test decides when and how each one ends.

#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "runtime/process/driver.h"
#include "runtime/process/event_loop.h"
#include "runtime/store/store.h"
#include "tests/scratch_folder.h"

namespace pwc::workflow {

class WorkflowFixture : public ::testing::Test {
 protected:
  using Names = std::vector<std::string>;

  WorkflowFixture();

  // This adds a workflow with these nodes and then `end` and `kill`. The calls below define them.
  void begin_workflow(Names names);
  void define(const std::string& name, decltype(plan::WorkflowNode::kind) kind);
  plan::NodeIndex node(const std::string& name) const;

  // The action runs a program of its own name, and captures its output.
  plan::Activity& action(const std::string& name, const std::string& on_ok,
                         const std::string& on_error = "kill",
                         const std::vector<plan::TextId>& arguments = {});
  void fork(const std::string& name, const Names& paths);

  plan::StringId string(const std::string& value);
  plan::TextId text(const std::string& literal);
  plan::TextId call(el::Function function, const Names& arguments);

  // This runs the next attempt to its end, with `started` cleared first.
  scheduler::Outcome run_attempt();

  void stop_attempt() { stop_(); }

  // This does to the steps what `rerun --resume` does.
  void resume();

  store::StepRecord recorded(const std::string& path);

  // This ends a program that hangs.
  void finish(const std::string& program, int status = 0);

  // A program exits with each of its statuses in turn, and then with 0, unless it hangs.
  std::map<std::string, std::deque<int>> statuses;
  std::map<std::string, std::string> outputs;
  std::set<std::string> hanging;
  std::function<void(const std::string& program)> on_start = [](const std::string&) {};

  // These are the last attempt's commands, with spaces between their words.
  Names started;

  // It is mounted at `hdfs://nn/data`.
  ScratchFolder data;

 private:
  std::vector<plan::WorkflowNode>& nodes() const;
  void start_program(const process::Command& command, process::Streams streams,
                     process::KeeperPool::OnReport on_report);

  ScratchFolder files_;
  process::EventLoop loop_;
  std::unique_ptr<store::Store> store_;
  std::shared_ptr<plan::Plan> plan_ = std::make_shared<plan::Plan>();
  store::Record record_;
  process::StopDriver stop_;
  std::map<std::string, process::KeeperPool::OnReport> running_;
};

}  // namespace pwc::workflow
