#include "compiler/frontend/oozie/templates/maven_filter.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fnmatch.h>

namespace pwc::frontend::oozie::templates {
namespace {

constexpr std::size_t longest_name = 256;

std::vector<std::string> parts_of(std::string path) {
  if (path.ends_with('/') || path.ends_with('\\')) {
    path += "**";
  }
  return absl::StrSplit(path, absl::ByAnyChar("/\\"), absl::SkipEmpty());
}

// `**` stands for any number of names, and `*` and `?` for parts of one.
bool matches_ant_pattern(const std::string& pattern, const std::vector<std::string>& names) {
  // An entry says whether the pattern so far matches that many names.
  std::vector<bool> matches(names.size() + 1);
  matches.front() = true;

  for (const std::string& part : parts_of(pattern)) {
    std::vector<bool> next(matches.size());
    next.front() = part == "**" && matches.front();

    for (std::size_t count = 1; count < matches.size(); ++count) {
      next[count] = part == "**" ? matches[count] || next[count - 1]
                                 : matches[count - 1] &&
                                       ::fnmatch(part.c_str(), names[count - 1].c_str(), 0) == 0;
    }
    matches = std::move(next);
  }
  return matches.back();
}

const Filtering::Delimiter* delimiter_at(std::string_view text, const Filtering& filtering) {
  const Filtering::Delimiter* longest = nullptr;

  for (const Filtering::Delimiter& delimiter : filtering.delimiters) {
    if (text.starts_with(delimiter.opening) &&
        (longest == nullptr || delimiter.opening.size() > longest->opening.size())) {
      longest = &delimiter;
    }
  }
  return longest;
}

}  // namespace

std::vector<Replacement> Filtering::replacements_in(
    std::string_view text, const std::function<bool(std::string_view)>& is_wanted) const {
  std::vector<Replacement> replacements;
  std::size_t added = 0;

  for (std::size_t at = 0; at < text.size() && added <= source::max_file_size; ++at) {
    const std::string_view rest = text.substr(at, longest_name);

    if (!escape.empty() && rest.starts_with(escape)) {
      if (delimiter_at(rest.substr(escape.size()), *this) != nullptr) {
        replacements.push_back({at, at + escape.size()});
      }
      at += escape.size();
      continue;
    }

    const Delimiter* delimiter = delimiter_at(rest, *this);
    const std::size_t close =
        delimiter == nullptr ? rest.npos : rest.find(delimiter->closing, delimiter->opening.size());
    if (close == rest.npos) {
      continue;
    }

    const std::size_t end = at + close + delimiter->closing.size();
    const std::string_view name = rest.substr(0, close).substr(delimiter->opening.size());
    const auto value = values.find(name);
    const bool is_filled = value != values.end() && is_wanted(name);

    if (is_filled) {
      replacements.push_back({at, end, value->second});
      added += value->second.size();
    }

    // Maven does not look into `${coord:days(${n})}`. An `@` is most often that of an address.
    if (is_filled || delimiter->opening != delimiter->closing) {
      at = end - 1;
    }
  }
  return replacements;
}

bool FilteredSet::holds(const std::filesystem::path& file) const {
  const std::vector<std::string> names = parts_of(file.lexically_relative(folder));
  const auto matches = [&](const std::string& pattern) {
    return matches_ant_pattern(pattern, names);
  };
  const auto is_extension = [&](const std::string& extension) {
    return absl::EndsWithIgnoreCase(file.native(), "." + extension);
  };

  return (includes.empty() || std::ranges::any_of(includes, matches)) &&
         std::ranges::none_of(excludes, matches) &&
         std::ranges::none_of(filtering->unfiltered_extensions, is_extension);
}

bool is_dotted_name(std::string_view name) {
  const auto is_part = [](unsigned char byte) {
    return absl::ascii_isalnum(byte) || byte == '_' || byte == '.' || byte == '-';
  };
  return name.find('.') != name.npos && absl::ascii_isalpha(name.front()) &&
         std::ranges::all_of(name, is_part);
}

}  // namespace pwc::frontend::oozie::templates
