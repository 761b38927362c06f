#include "runtime/process/job_files.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "runtime/process/log_folder.h"
#include "runtime/support/files.h"

namespace pwc::process {
namespace {

namespace fs = std::filesystem;

fs::path log_path(const fs::path& root, const store::Record& record, int attempt, int repetition) {
  return fmt::format("{}/logs/{}.{}{}.log", root.native(), run_stem(record), attempt,
                     repetition == 1 ? "" : fmt::format("-{}", repetition));
}

bool is_there(const fs::path& path) {
  return ::access(path.c_str(), F_OK) == 0;
}

int last_repetition(const fs::path& root, const store::Record& record, int attempt) {
  int repetition = 1;
  while (is_there(log_path(root, record, attempt, repetition + 1))) {
    ++repetition;
  }
  return repetition;
}

// A full disk still takes an empty file, and only a write knows of quotas and reserved blocks.
std::error_code try_writing_to(const support::Descriptor& empty_file) {
  if (const std::error_code error = support::write_all(empty_file.number(), "\n")) {
    return error;
  }
  if (::ftruncate(empty_file.number(), 0) != 0) {
    return {errno, std::generic_category()};
  }
  return {};
}

// If this fails, the log is still pruned for as long as its run has a record.
void add_to_written_list(const fs::path& log, mode_t mode) {
  const support::Descriptor list(::open((log.parent_path() / written_list).c_str(),
                                        O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC,
                                        mode));
  support::write_all(list.number(), log.stem().string() + "\n");
}

}  // namespace

JobFiles::JobFiles(const store::Address& address)
    : default_root_(default_folder(address)), is_shared_(address.is_shared) {}

fs::path JobFiles::root_of(const store::Record& record) const {
  return record.progress.folder.empty() ? default_root_ : fs::path(record.progress.folder);
}

fs::path JobFiles::log(const store::Record& record, int attempt) const {
  const fs::path root = root_of(record);
  fs::path log = log_path(root, record, attempt, last_repetition(root, record, attempt));

  // Stores of format 1 wrote to a shared folder side by side, and listed nothing.
  if (attempt < record.progress.attempt && is_inner_folder(root) && !is_there(log)) {
    fs::path outer = log_path(root.parent_path(), record, attempt, 1);
    if (is_there(outer) && !written_stems(outer.parent_path()).contains(outer.stem())) {
      return outer;
    }
  }
  return log;
}

fs::path JobFiles::log(const store::Record& record) const {
  return log(record, record.progress.attempt);
}

fs::path JobFiles::create_log(const store::Record& record) const {
  const fs::path root = root_of(record);
  const int attempt = record.progress.attempt;

  for (int repetition = last_repetition(root, record, attempt);; ++repetition) {
    fs::path log = log_path(root, record, attempt, repetition);

    support::Descriptor file;
    try {
      file = create_file(log, O_EXCL, log_mode());
    } catch (const std::system_error& error) {
      std::error_code absent;
      if (error.code() == std::errc::file_exists && fs::exists(fs::symlink_status(log, absent))) {
        continue;
      }
      throw;
    }

    if (const std::error_code error = try_writing_to(file)) {
      ::unlink(log.c_str());
      throw std::system_error(error, "cannot write " + log.string());
    }
    add_to_written_list(log, log_mode());
    return log;
  }
}

// Nobody else can enter these folders, so what a step makes in them is free to follow the umask.
void JobFiles::create_workflow_folders(const fs::path& log) const {
  for (const fs::path& folder : {step_folder_of(log), work_folder_of(log)}) {
    fs::create_directories(folder.parent_path());

    if (::mkdir(folder.c_str(), is_shared_ ? 0777 : 0700) != 0 && errno != EEXIST) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + folder.string());
    }
  }
}

// An action's id and date can change with the plan, but its key cannot.
std::string run_stem(const store::Record& record) {
  return fmt::format("{}/{}.{}",
                     time::format_date(time::floor_divide(record.key.slot, time::seconds_per_day)),
                     file_name_for(record.key.name), static_cast<std::int64_t>(record.row));
}

std::set<std::string> written_stems(const fs::path& date_folder) {
  return absl::StrSplit(support::read_file(date_folder / written_list).value_or(""), '\n',
                        absl::SkipEmpty());
}

bool is_log_in_use(const fs::path& log) {
  const support::Descriptor file(::open(log.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return file.is_open() && ::flock(file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

fs::path work_folder_of(const fs::path& log) {
  const fs::path date = log.parent_path();
  return date.parent_path().parent_path() / "work" / date.filename() / log.stem();
}

bool is_lack_of_room(const std::error_code& code) {
  return code.value() == ENOSPC || code.value() == EDQUOT;
}

std::error_code try_writing_in(const fs::path& folder) {
  std::string path = folder / ".trial-XXXXXX";
  const support::Descriptor file(::mkostemp(path.data(), O_CLOEXEC));
  if (!file.is_open()) {
    return {errno, std::generic_category()};
  }

  ::unlink(path.c_str());
  return try_writing_to(file);
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string file_name_for(std::string_view text) {
  constexpr std::size_t max_size = 160;
  std::string name(text.substr(0, max_size));

  std::ranges::replace_if(
      name,
      [](unsigned char byte) { return std::isalnum(byte) == 0 && byte != '-' && byte != '@'; },
      '_');
  return name.empty() ? "_" : name;
}

fs::path step_folder_of(const fs::path& log) {
  return fs::path(log).replace_extension(".steps");
}

// The end of a long path says more than its start.
std::string step_label(std::string_view step) {
  constexpr std::size_t max_size = 120;
  return file_name_for(step.substr(step.size() - std::min(step.size(), max_size)));
}

std::string step_file_name(int number, std::string_view step) {
  return fmt::format("{:04}-{}", number, step_label(step));
}

support::Descriptor create_file(const fs::path& path, int flags, mode_t mode) {
  flags |= O_WRONLY | O_CREAT | O_CLOEXEC;
  support::Descriptor file(::open(path.c_str(), flags, mode));

  if (!file.is_open() && errno == ENOENT) {
    fs::create_directories(path.parent_path());
    file = support::Descriptor(::open(path.c_str(), flags, mode));
  }
  if (!file.is_open()) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
  return file;
}

}  // namespace pwc::process
