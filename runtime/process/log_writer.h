#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/process/redactor.h"
#include "runtime/support/descriptor.h"

namespace pwc::process {

// This counts the output that could not be written.
struct LostOutput {
  std::uint64_t bytes = 0;

  // Only the last error's number is kept.
  int error = 0;

  void add(const LostOutput& other);

  // The text is like "12 bytes of output were lost: No space left on device".
  std::string describe() const;
};

// The writer writes all but the secrets. What the file does not take is dropped, so that no job
// waits for a full disk, and a line stands in its place once there is room.
class LogWriter {
 public:
  LogWriter(support::Descriptor file, const Redactor& redactor)
      : file_(std::move(file)), redactor_(redactor) {}

  // An end that may begin a secret is held back.
  void write(std::string_view bytes);

  // This is called when nothing more will come.
  void finish();

  const LostOutput& loss() const { return loss_; }

 private:
  void put(std::string_view bytes);

  support::Descriptor file_;
  const Redactor& redactor_;
  std::string pending_;
  LostOutput loss_;

  // The gap is the part of the loss that the file does not mention yet.
  LostOutput gap_;
};

}  // namespace pwc::process
