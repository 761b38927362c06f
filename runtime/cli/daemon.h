// These let a worker run in the background with no service manager.

#pragma once

#include <filesystem>

#include "runtime/support/descriptor.h"

namespace pwc::run_cli {

// It is locked while the worker lives, so one that is left behind misleads nobody. It holds the
// worker's process id until that has been asked to stop.
class PidFile {
 public:
  // A Failure is thrown if another worker has the file.
  explicit PidFile(const std::filesystem::path& path);

  void write(pid_t process);
  void clear();

 private:
  support::Descriptor file_;
};

// The process forks. The child goes on in a session of its own with its output in the log, and gets
// 0. The parent gets the child's id. There must be no thread, and no open store.
pid_t detach(const std::filesystem::path& log, bool is_shared);

}  // namespace pwc::run_cli
