#include "runtime/process/prune_files.h"

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "runtime/process/job_files.h"
#include "runtime/process/log_folder.h"

namespace pwc::process {
namespace {

namespace fs = std::filesystem;

// Each file that an attempt leaves under a date is named by its stem and an ending.
struct FileKind {
  const char* folder;
  std::string_view ending;
  fs::file_type type;
};

// The log is the last to go, since its lock speaks for the others.
constexpr std::array<FileKind, 3> file_kinds{{{"work", "", fs::file_type::directory},
                                              {"logs", ".steps", fs::file_type::directory},
                                              {"logs", ".log", fs::file_type::regular}}};

// A link is neither a file nor a folder here.
bool has_type(const fs::path& path, fs::file_type type) {
  std::error_code absent;
  return fs::symlink_status(path, absent).type() == type;
}

// One pruning covers the files of one date under one root.
class DatePruning {
 public:
  // Unless the root `is_own`, its list is another store's.
  DatePruning(fs::path root, bool is_own, time::Day date, store::Store& store)
      : root_(std::move(root)),
        is_own_(is_own),
        date_(time::format_date(date)),
        listed_(written_stems(folder("logs"))) {
    // The files have the date in UTC, and the record that of its zone.
    store.for_each({date - 1, date + 1},
                   [&](const store::Record& record) { recorded_.insert(run_stem(record)); });
  }

  std::size_t run(const MayPrune& may_prune) {
    for (const FileKind& kind : file_kinds) {
      if (has_type(folder(kind.folder), fs::file_type::directory)) {
        prune(kind, may_prune);
      }
    }

    if (removed_ > 0) {
      remove_empty_folders();
    }
    return removed_;
  }

 private:
  fs::path folder(const char* kind) const { return root_ / kind / date_; }

  void prune(const FileKind& kind, const MayPrune& may_prune) {
    for (const fs::path& entry : entries_of(folder(kind.folder))) {
      std::string stem = entry.filename();
      if (!stem.ends_with(kind.ending) || !has_type(entry, kind.type)) {
        continue;
      }
      stem.resize(stem.size() - kind.ending.size());

      const std::optional<store::RowId> row = row_if_ours(stem);
      if (row && may_prune(*row) && !is_log_in_use(folder("logs") / (stem + ".log"))) {
        removed_ += fs::remove_all(entry) > 0 ? 1 : 0;
      } else {
        needs_list_ = needs_list_ || listed_.contains(stem);
      }
    }
  }

  // A stem is `NAME.ROW.ATTEMPT`, and the name has no dot.
  std::optional<store::RowId> row_if_ours(const std::string& stem) const {
    const std::vector<std::string> parts = absl::StrSplit(stem, '.');
    std::int64_t row = 0;
    if (parts.size() != 3 || !absl::SimpleAtoi(parts[1], &row) || parts[2].empty() ||
        parts[2].find_first_not_of("0123456789-") != std::string::npos) {
      return std::nullopt;
    }

    const bool is_ours = listed_.contains(stem)
                             ? is_own_
                             : recorded_.contains(fmt::format("{}/{}.{}", date_, parts[0], row));
    return is_ours ? std::optional(store::RowId{row}) : std::nullopt;
  }

  void remove_empty_folders() const {
    std::error_code stays;
    if (!needs_list_ && has_type(folder("logs"), fs::file_type::directory)) {
      fs::remove(folder("logs") / written_list, stays);
    }
    for (const char* kind : {"logs", "work"}) {
      ::rmdir(folder(kind).c_str());
    }
  }

  fs::path root_;
  bool is_own_;
  std::string date_;
  std::set<std::string> listed_;
  std::set<std::string> recorded_;

  std::size_t removed_ = 0;
  bool needs_list_ = false;
};

std::set<time::Day> dates_under(const fs::path& root, time::Day before) {
  std::set<time::Day> dates;

  for (const char* kind : {"logs", "work"}) {
    for (const fs::path& folder : entries_of(root / kind)) {
      const time::Day date = time::parse_date(folder.filename().string()).value_or(before);
      if (date < before) {
        dates.insert(date);
      }
    }
  }
  return dates;
}

}  // namespace

std::size_t prune_files(const store::Address& address, store::Store& store, time::Day before,
                        const MayPrune& may_prune) {
  const fs::path own = own_folder(address);
  std::size_t removed = 0;

  for (const fs::path& root : std::set{own, store::files_of(address)}) {
    for (const time::Day date : dates_under(root, before)) {
      removed += DatePruning(root, root == own, date, store).run(may_prune);
    }
  }
  return removed;
}

}  // namespace pwc::process
