#include "runtime/process/log.h"

#include <algorithm>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/process/job_files.h"
#include "runtime/support/utf8.h"

namespace pwc::process {
namespace {

// A job can put anything in its log's place, such as a link or a pipe.
support::Descriptor open_log(const std::filesystem::path& file) {
  return support::Descriptor(::open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
}

}  // namespace

std::string Log::read(std::int64_t offset, std::int64_t count) const {
  count = std::min(count, size - offset);
  if (file.empty()) {
    return tail.substr(offset - start, count);
  }

  std::string bytes(count, '\0');
  const ssize_t done = ::pread(open_log(file).number(), bytes.data(), bytes.size(), offset);
  bytes.resize(std::max<ssize_t>(done, 0));
  return bytes;
}

std::vector<Log> log_files(const std::filesystem::path& attempt_log) {
  const std::filesystem::path folder = step_folder_of(attempt_log);
  std::vector<std::filesystem::path> files = entries_of(folder);

  std::error_code absent;
  const std::filesystem::path failed =
      files.empty() ? "" : std::filesystem::read_symlink(folder / failed_step_link, absent);

  std::ranges::sort(files);
  files.insert(files.begin(), attempt_log);

  std::vector<Log> logs;
  for (const std::filesystem::path& file : files) {
    struct stat status {};

    if (file.extension() == ".log" && ::fstat(open_log(file).number(), &status) == 0 &&
        S_ISREG(status.st_mode)) {
      logs.push_back({.name = file == attempt_log ? "" : file.stem().string(),
                      .has_failed = file.filename() == failed,
                      .size = status.st_size,
                      .file = file});
    }
  }
  return logs;
}

std::vector<Log> log_tails(store::AttemptLog& attempts, store::RowId row, std::int32_t attempt) {
  std::vector<Log> logs;

  for (store::LogTail& tail : attempts.tails(row, attempt)) {
    logs.push_back({.name = std::move(tail.name),
                    .has_failed = tail.has_failed,
                    .start = tail.start,
                    .size = tail.start + std::ssize(tail.bytes),
                    .tail = std::move(tail.bytes)});
  }
  return logs;
}

const Log* failure_log(std::span<const Log> logs) {
  if (const auto failed = std::ranges::find_if(logs, &Log::has_failed); failed != logs.end()) {
    return &*failed;
  }
  return !logs.empty() && logs.front().name.empty() ? &logs.front() : nullptr;
}

std::string last_output(std::span<const Log> logs) {
  constexpr std::int64_t max_bytes = 4000;
  constexpr int max_lines = 20;

  const Log* log = failure_log(logs);
  if (log == nullptr) {
    return "";
  }

  std::string tail = log->read(std::max(log->start, log->size - max_bytes), max_bytes);
  if (tail.ends_with('\n')) {
    tail.pop_back();
  }

  std::size_t start = tail.size();
  for (int lines = 0; start > 0; --start) {
    if (tail[start - 1] == '\n' && ++lines == max_lines) {
      break;
    }
  }

  // The cut may have fallen within a character.
  while (start < tail.size() && support::continues_character(tail[start])) {
    ++start;
  }
  return tail.substr(start);
}

}  // namespace pwc::process
