#include "compiler/frontend/oozie/submission/folder_names.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "compiler/frontend/oozie/submission/path_text.h"

namespace pwc::frontend::oozie {
namespace {

// Each word may also have an `s` at its end.
constexpr auto words_for_kinds = std::to_array<std::string_view>(
    {"app",   "application", "bundle", "conf",       "config",   "configuration",
     "coord", "coordinator", "deploy", "deployment", "env",      "etc",
     "etl",   "flow",        "job",    "main",       "oozie",    "pipeline",
     "prop",  "properties",  "src",    "resource",   "schedule", "setting",
     "timer", "wf",          "xml",    "workflow",   "hdfs"});

std::set<std::string> words_in_names(std::string_view names) {
  const std::string lower = absl::AsciiStrToLower(std::string(names));
  return absl::StrSplit(lower, absl::ByAnyChar("/-_. "), absl::SkipEmpty());
}

bool is_word_for_kind(std::string_view word) {
  const std::string_view singular = word.ends_with('s') ? word.substr(0, word.size() - 1) : word;
  return std::ranges::any_of(
      words_for_kinds, [&](std::string_view known) { return known == word || known == singular; });
}

}  // namespace

std::string_view job_folder_of(std::string_view folder, std::string_view top) {
  while (folder.size() > top.size() &&
         std::ranges::all_of(words_in_names(name_of(folder)), is_word_for_kind)) {
    folder = parent_of(folder);
  }
  return folder;
}

bool has_name_foreign_to(std::string_view names, std::string_view path) {
  const std::set<std::string> spelt = words_in_names(path);

  return std::ranges::any_of(words_in_names(names), [&](const std::string& word) {
    return !is_word_for_kind(word) && !spelt.contains(word);
  });
}

bool is_variant_of(std::string_view name, std::string_view other) {
  const auto without_digits = [](std::string_view text) {
    std::string letters(text);
    std::erase_if(letters, absl::ascii_isdigit);
    return letters;
  };

  const std::set<std::string> ours = words_in_names(name);
  const std::set<std::string> theirs = words_in_names(other);
  return without_digits(name) == without_digits(other) ||
         (ours != theirs &&
          (std::ranges::includes(ours, theirs) || std::ranges::includes(theirs, ours)));
}

}  // namespace pwc::frontend::oozie
