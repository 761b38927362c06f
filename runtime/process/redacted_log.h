#pragma once

#include <filesystem>
#include <memory>

#include "runtime/process/descriptor.h"
#include "runtime/process/redactor.h"

namespace pwc::process {

// A pipe that a program writes to in place of its log, and from which a thread copies to the log
// all but the secrets. The thread lasts as long as a process holds the pipe open.
class RedactedLog {
 public:
  // The log exists. Throws std::system_error.
  RedactedLog(const std::filesystem::path& log, std::shared_ptr<const Redactor> redactor);

  RedactedLog(const RedactedLog&) = delete;
  RedactedLog& operator=(const RedactedLog&) = delete;

  // All that has been written so far is then in the log.
  ~RedactedLog();

  int number() const { return input_.number(); }

 private:
  class Copier;

  Descriptor input_;
  std::shared_ptr<Copier> copier_;
};

}  // namespace pwc::process
