#include <array>

#include <fcntl.h>
#include <fmt/core.h>

#include "runtime/cli/commands.h"
#include "runtime/cli/output.h"
#include "runtime/cli/subject.h"
#include "runtime/process/descriptor.h"
#include "runtime/scheduler/reasons.h"

namespace pwc::run_cli {
namespace {

// A log can be larger than the memory.
bool print_log(const std::filesystem::path& path) {
  const process::Descriptor log(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 1 << 16> block;

  for (ssize_t size = 0; (size = ::read(log.number(), block.data(), block.size())) > 0;) {
    print_data({block.data(), static_cast<std::size_t>(size)});
  }
  return log.is_open();
}

}  // namespace

Exit logs(const Options& options) {
  const store::Record record = find_subject(*open_existing_store(options), options);
  const process::JobFiles files(store::files_of(options.store));
  const int attempts = record.progress.attempt;

  if (attempts < options.attempt.value_or(1)) {
    print_message(fmt::format("{} has had {}, and {}", record.id, count_of(attempts, "attempt"),
                              scheduler::describe_state(record.progress)));
    return Exit::NotSucceeded;
  }

  bool has_log = false;
  for (int attempt = options.attempt.value_or(1); attempt <= options.attempt.value_or(attempts);
       ++attempt) {
    if (attempts > 1) {
      print_message(fmt::format("--- attempt {} of {}", attempt, attempts));
    }

    if (print_log(files.log(record, attempt))) {
      has_log = true;
    } else if (record.progress.host != process::host_name()) {
      print_message("the log is not on this host; the last one is " + log_place(record, files));
    } else {
      print_message(fmt::format("the log is gone: {}", files.log(record, attempt).string()));
    }
  }
  return has_log ? Exit::Fine : Exit::NotSucceeded;
}

}  // namespace pwc::run_cli
