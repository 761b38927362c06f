#include "runtime/process/job_files.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

namespace pwc::process {
namespace {

namespace fs = std::filesystem;

// An action's id and date can change with the plan, but its key cannot.
std::string stem_of(const store::Record& record, int attempt) {
  return fmt::format(
      "{}/{}.{}.{}", plan::format_date(plan::floor_divide(record.key.slot, plan::seconds_per_day)),
      file_name_for(record.key.name), static_cast<std::int64_t>(record.row), attempt);
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

}  // namespace

fs::path JobFiles::root_of(const store::Record& record) const {
  return record.progress.folder.empty() ? root_ : fs::path(record.progress.folder);
}

fs::path JobFiles::log(const store::Record& record, int attempt) const {
  return fmt::format("{}/logs/{}.log", root_of(record).native(), stem_of(record, attempt));
}

fs::path JobFiles::log(const store::Record& record) const {
  return log(record, record.progress.attempt);
}

fs::path JobFiles::work(const store::Record& record) const {
  return root_of(record) / "work" / stem_of(record, record.progress.attempt);
}

Descriptor JobFiles::create_log(const store::Record& record) const {
  return create_file(log(record), O_TRUNC | O_APPEND, is_shared_ ? 0666 : 0600);
}

// Nobody else can enter them, so what a step makes in them is free to follow the umask.
void JobFiles::create_workflow_folders(const store::Record& record) const {
  for (const fs::path& folder : {step_folder_of(log(record)), work(record)}) {
    fs::create_directories(folder.parent_path());

    if (::mkdir(folder.c_str(), is_shared_ ? 0777 : 0700) != 0 && errno != EEXIST) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + folder.string());
    }
  }
}

fs::path JobFiles::failure_log(const store::Record& record) const {
  const fs::path steps = step_folder_of(log(record));
  std::error_code absent;
  const fs::path step = steps / fs::read_symlink(steps / failed_step_link, absent);
  return fs::is_regular_file(step, absent) ? step : log(record);
}

std::string JobFiles::log_tail(const store::Record& record) const {
  constexpr off_t max_bytes = 4000;
  constexpr int max_lines = 20;

  const Descriptor file(::open(failure_log(record).c_str(), O_RDONLY | O_CLOEXEC));
  ::lseek(file.number(), -max_bytes, SEEK_END);
  std::string tail = read_rest(file.number());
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
  while (start < tail.size() && (tail[start] & 0xc0) == 0x80) {
    ++start;
  }
  return tail.substr(start);
}

std::size_t JobFiles::prune(plan::Day before, const std::vector<store::Record>& kept) const {
  std::set<fs::path> spared;
  for (const store::Record& record : kept) {
    spared.insert({log(record), step_folder_of(log(record)), work(record)});
  }

  std::size_t removed = 0;
  for (const char* kind : {"logs", "work"}) {
    for (const fs::path& folder : entries_of(root_ / kind)) {
      if (plan::parse_date(folder.filename().string()).value_or(before) >= before) {
        continue;
      }

      for (const fs::path& entry : entries_of(folder)) {
        removed += !spared.contains(entry) && fs::remove_all(entry) > 0 ? 1 : 0;
      }
      std::error_code not_empty;
      fs::remove(folder, not_empty);
    }
  }
  return removed;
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
std::string step_file_name(int number, std::string_view step) {
  constexpr std::size_t max_size = 120;
  return fmt::format("{:04}-{}", number,
                     file_name_for(step.substr(step.size() - std::min(step.size(), max_size))));
}

std::vector<fs::path> with_step_logs(const fs::path& log, const std::string& step) {
  const auto name_in = [](const std::string& file) { return file.substr(file.find('-') + 1); };

  std::vector<fs::path> logs = entries_of(step_folder_of(log));
  std::erase_if(logs, [&](const fs::path& path) {
    return path.extension() != ".log" ||
           (!step.empty() && name_in(path.stem()) != name_in(step_file_name(0, step)));
  });
  std::ranges::sort(logs);

  if (step.empty()) {
    logs.insert(logs.begin(), log);
  }
  return logs;
}

Descriptor create_file(const fs::path& path, int flags, mode_t mode) {
  flags |= O_WRONLY | O_CREAT | O_CLOEXEC;
  Descriptor file(::open(path.c_str(), flags, mode));

  if (!file.is_open() && errno == ENOENT) {
    fs::create_directories(path.parent_path());
    file = Descriptor(::open(path.c_str(), flags, mode));
  }
  if (!file.is_open()) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
  return file;
}

bool read_blocks(const fs::path& path, const std::function<void(std::string_view)>& use) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));

  std::array<char, 1 << 16> block;
  for (ssize_t size = 0; (size = ::read(file.number(), block.data(), block.size())) > 0;) {
    use({block.data(), static_cast<std::size_t>(size)});
  }
  return file.is_open();
}

std::string read_rest(int descriptor) {
  std::string bytes;
  std::array<char, 4096> block;

  for (ssize_t size = 0; (size = ::read(descriptor, block.data(), block.size())) > 0;) {
    bytes.append(block.data(), size);
  }
  return bytes;
}

std::string read_file(const fs::path& path) {
  return read_rest(Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC)).number());
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written <= 0) {
      return false;
    }
    bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace pwc::process
