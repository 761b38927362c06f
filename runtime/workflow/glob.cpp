#include "runtime/workflow/glob.h"

#include <stdexcept>
#include <string_view>
#include <utility>

#include <fnmatch.h>

namespace pwc::workflow {
namespace {

// The result has the positions of the first `{`, of its commas and of its `}`. It is empty if there
// is no such group.
std::vector<std::size_t> first_brace_group(const std::string& pattern) {
  std::vector<std::size_t> marks;
  int depth = 0;

  for (std::size_t index = 0; index < pattern.size(); ++index) {
    const char byte = pattern[index];
    if (byte == '\\') {
      ++index;
    } else if ((byte == '{' && ++depth == 1) || (byte == ',' && depth == 1)) {
      marks.push_back(index);
    } else if (byte == '}' && depth > 0 && --depth == 0) {
      marks.push_back(index);
      return marks;
    }
  }
  return {};
}

void match_part(const std::filesystem::path& folder, const std::string& part,
                std::vector<std::filesystem::path>& matches) {
  if (part.find_first_of("*?[\\") == std::string::npos) {
    if (std::filesystem::exists(std::filesystem::symlink_status(folder / part))) {
      matches.push_back(folder / part);
    }
  } else if (std::filesystem::is_directory(folder)) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (::fnmatch(part.c_str(), entry.path().filename().c_str(), 0) == 0) {
        matches.push_back(entry.path());
      }
    }
  }
}

}  // namespace

std::vector<std::string> expand_braces(const std::string& pattern) {
  constexpr std::size_t max_patterns = 10'000;
  std::vector<std::string> plain;

  for (std::vector<std::string> worklist{pattern}; !worklist.empty();) {
    const std::string next = std::move(worklist.back());
    worklist.pop_back();

    const std::vector<std::size_t> marks = first_brace_group(next);
    if (marks.empty()) {
      plain.push_back(next);
    }
    for (std::size_t index = marks.size(); index > 1; --index) {
      const std::size_t start = marks[index - 2] + 1;
      worklist.push_back(next.substr(0, marks.front()) +
                         next.substr(start, marks[index - 1] - start) +
                         next.substr(marks.back() + 1));
    }

    if (plain.size() > max_patterns) {
      throw std::invalid_argument("its braces stand for too many paths");
    }
  }
  return plain;
}

std::vector<std::filesystem::path> match_files(const std::filesystem::path& folder,
                                               const std::filesystem::path& pattern) {
  std::vector<std::filesystem::path> matches;
  if (std::filesystem::exists(folder)) {
    matches.push_back(folder);
  }

  for (const std::filesystem::path& part : pattern) {
    if (!part.empty() && part != ".") {
      for (const std::filesystem::path& parent : std::exchange(matches, {})) {
        match_part(parent, part, matches);
      }
    }
  }
  return matches;
}

}  // namespace pwc::workflow
