#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "compiler/cli/file_changes.h"
#include "compiler/driver/compile.h"

namespace pwc::cli {

// A fixer applies safe fixes in memory, for as many rounds as new ones come to light, and then
// writes each file once. It changes only the disk's files, and only those that hold what was
// checked.
class Fixer {
 public:
  Fixer(source::SharedFileSystem sources, bool is_staged)
      : sources_(std::move(sources)), is_staged_(is_staged) {}

  // The result is true if `fixed_files` must be checked for another round. If it is false, the
  // fixes that are left no longer count as safe.
  bool apply(driver::Compilation& compilation);

  // These are the sources with the fixes so far.
  source::SharedFileSystem fixed_files() const;

  // This writes the files, and says what it has changed and what it has left alone.
  void save() const;

  bool has_fixed() const { return !log_.empty(); }

 private:
  struct Target {
    FileChange change;
    bool is_fixed = false;

    // The obstacle is empty for a file that may be fixed.
    std::string obstacle;

    // These are this round's edits, by where they begin. Those of two fixes do not touch.
    std::multimap<std::uint32_t, source::Edit> edits;
  };

  Target& target_of(const source::File& file, const std::filesystem::path& root);
  bool take(const diagnostics::Fix& fix, const driver::Compilation& compilation);
  bool apply_taken();

  source::SharedFileSystem sources_;
  bool is_staged_;
  int rounds_ = 0;

  // The targets are by their paths among the sources, with links followed.
  std::map<std::filesystem::path, Target> targets_;

  // The log has a line for each fix.
  std::vector<std::string> log_;
};

}  // namespace pwc::cli
