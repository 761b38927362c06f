#include "runtime/process/log_writer.h"

#include <cerrno>
#include <system_error>

#include <fmt/core.h>

#include "runtime/support/files.h"

namespace pwc::process {

void LostOutput::add(const LostOutput& other) {
  if (other.bytes > 0) {
    bytes += other.bytes;
    error = other.error;
  }
}

std::string LostOutput::describe() const {
  return fmt::format("{} {} lost: {}", bytes,
                     bytes == 1 ? "byte of output was" : "bytes of output were",
                     std::generic_category().message(error));
}

void LogWriter::write(std::string_view bytes) {
  put(redactor_.redact_start(pending_.append(bytes)));
}

void LogWriter::finish() {
  put(redactor_.redact(std::exchange(pending_, {})));
}

void LogWriter::put(std::string_view bytes) {
  if (gap_.bytes > 0 &&
      support::write_all(file_.number(), fmt::format("\n[pwc-run: {}]\n", gap_.describe())) ==
          std::error_code()) {
    gap_ = {};
  }

  while (gap_.bytes == 0 && !bytes.empty()) {
    const ssize_t written = ::write(file_.number(), bytes.data(), bytes.size());
    if (written <= 0) {
      break;
    }
    bytes.remove_prefix(written);
  }

  const LostOutput rest{bytes.size(), errno};
  gap_.add(rest);
  loss_.add(rest);
}

}  // namespace pwc::process
