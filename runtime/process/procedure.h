// What a run does, one command at a time.

#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/process/spawn.h"
#include "runtime/scheduler/ports.h"

namespace pwc::process {

// A command, and what goes with it.
struct Task {
  struct File {
    std::string name;
    std::string content;
  };

  Command command;

  // As its author wrote it.
  std::string display;

  // To lay in the command's folder, which is made for it.
  std::vector<File> files;
};

class Procedure {
 public:
  // The next task, or how the run has ended.
  using Turn = std::variant<Task, scheduler::Outcome>;

  virtual ~Procedure() = default;

  virtual Turn first() = 0;

  // `failure` is empty if the task succeeded, and otherwise like "exited with status 3".
  virtual Turn after(const std::string& failure) = 0;
};

// A workflow's actions get folders of their own under `work_folder`. Without facts, what only a
// run in progress knows is shown as its source writes it.
std::unique_ptr<Procedure> procedure_of(const plan::Plan& plan, const plan::Run& run,
                                        const std::optional<plan::RunFacts>& facts,
                                        std::filesystem::path work_folder);

}  // namespace pwc::process
