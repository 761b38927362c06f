#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/store/record.h"

namespace pwc::process {

// Where attempts leave their files: `logs/DATE/` and `work/DATE/` in the folder beside the store,
// or in the one that a record names.
class JobFiles {
 public:
  explicit JobFiles(std::filesystem::path root) : root_(std::move(root)) {}

  std::filesystem::path log(const store::Record& record, int attempt) const;

  // These are of the last attempt.
  std::filesystem::path log(const store::Record& record) const;
  std::filesystem::path work(const store::Record& record) const;
  std::string log_tail(const store::Record& record) const;

  // Removes the files of earlier dates, but for those of `kept`. Gives how many.
  std::size_t prune(plan::Day before, const std::vector<store::Record>& kept) const;

 private:
  std::filesystem::path root_of(const store::Record& record) const;

  std::filesystem::path root_;
};

std::string host_name();

// Any text as one harmless part of a path. Different texts may give the same.
std::string file_name_for(std::string_view text);

// From the open file's offset on. What cannot be read is left out.
std::string read_rest(int descriptor);
std::string read_file(const std::filesystem::path& path);

// Whether all of it was written.
bool write_all(int descriptor, std::string_view bytes);

}  // namespace pwc::process
