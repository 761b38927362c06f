#include "compiler/project/settings_draft.h"

#include <algorithm>
#include <array>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/source/decoding.h"
#include "runtime/support/escapes.h"
#include "runtime/support/prose.h"

namespace pwc::project {
namespace {

using diagnostics::SettingFix;

// These describe the tables and the top-level keys.
constexpr auto setting_comments = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"baseline", "The findings that are known, as `pwc check . --write-baseline FILE` lists them."},
    {"default_properties", "Values for the Oozie jobs that set none. `pwc build` needs them all."},
    {"exclude", "Files and folders that are no part of this project."},
    {"external_products", "Products that something outside this project makes."},
    {"given_at_submission",
     "Some jobs do not set these values, so `pwc check` takes them to be given when a job is\n"
     "submitted. Remove any that is not, and the check will say where it is missing."},
    {"job_types", "Files that declare job types for all of the project."},
    {"properties", "Values for every job, which PBC reads as ENV['KEY']."},
    {"secrets", "Names that are secrets too, are none, or are one secret for all jobs."},
    {"server", "What your Oozie server takes, beyond what a stock one does."},
    {"sources", "The folder that is deployed under each prefix, or false if it is not in here."},
    {"workflows", "Which workflows are left to Oozie."},
    {"zone", "The time zone of the PBC jobs: that of the hosts on which Patriot runs them."},
});

std::string comment_on(std::string_view name) {
  for (const auto& [described, comment] : setting_comments) {
    if (described == name) {
      return support::indented(comment, "# ");
    }
  }
  return "";
}

std::string toml_key(const std::string& key) {
  const auto is_bare = [](char byte) {
    return absl::ascii_isalnum(byte) || byte == '_' || byte == '-';
  };
  return !key.empty() && std::ranges::all_of(key, is_bare) ? key : toml_string(key);
}

std::string toml_value(const SettingFix& fix) {
  if (const auto* number = std::get_if<std::int64_t>(&fix.value)) {
    return std::to_string(*number);
  }
  if (const auto* truth = std::get_if<bool>(&fix.value)) {
    return *truth ? "true" : "false";
  }

  const auto* text = std::get_if<std::string>(&fix.value);
  return toml_string(text != nullptr ? *text : "");
}

// A number is a limit, which must do for all the findings that ask for it.
bool is_wider_limit(const SettingFix& fix, const SettingFix& known) {
  const auto* number = std::get_if<std::int64_t>(&fix.value);
  const auto* limit = std::get_if<std::int64_t>(&known.value);
  if (number == nullptr || limit == nullptr || fix.safety != known.safety) {
    return false;
  }
  return fix.key.starts_with("shortest_") ? *number < *limit : *number > *limit;
}

}  // namespace

void SettingsDraft::add(const SettingFix& fix, const std::string& remark) {
  const bool has_value = !std::holds_alternative<std::monostate>(fix.value);
  const Line line{has_value && fix.safety == diagnostics::Safety::Safe, remark};
  Entry& entry = tables_[fix.table].try_emplace(fix.key, Entry{fix, line}).first->second;

  if (const auto* items = std::get_if<std::vector<std::string>>(&fix.value)) {
    for (const std::string& item : *items) {
      entry.items.try_emplace(item, line);
    }
  } else if (is_wider_limit(fix, entry.first)) {
    entry = {fix, line};
  }
}

std::string SettingsDraft::text() const {
  std::string text =
      "# The folder of this file is the project's root. A setting behind a `#` is for you to\n"
      "# complete or confirm. `pwc explain RULE` describes a rule that a comment names.\n";

  for (const auto& [table, entries] : tables_) {
    if (!table.empty()) {
      text += fmt::format("\n{}[{}]\n", comment_on(table), table);
    }

    for (const auto& [key, entry] : entries) {
      text += table.empty() ? "\n" + comment_on(key) : "";
      text += format(entry);
    }
  }
  return text;
}

std::string SettingsDraft::format(const Line& line, const std::string& code) {
  const std::string remark = absl::StrReplaceAll(support::printable(line.remark), {{"\n", " "}});
  return (line.is_in_effect ? "" : "# ") + code + (remark.empty() ? "" : "  # " + remark) + "\n";
}

std::string SettingsDraft::format(const Entry& entry) {
  const std::string key = toml_key(entry.first.key);
  if (entry.items.empty()) {
    return format(entry.line, key + " = " + toml_value(entry.first));
  }

  std::string text = key + " = [\n";
  for (const auto& [item, line] : entry.items) {
    text += "  " + format(line, toml_string(item) + ",");
  }
  return text + "]\n";
}

// TOML's escapes are JSON's, but it does not take a DEL as it is.
std::string toml_string(std::string_view text) {
  const std::string escaped = support::json_escaped(source::with_bad_bytes_replaced(text));
  return '"' + absl::StrReplaceAll(escaped, {{"\x7F", "\\u007F"}}) + '"';
}

}  // namespace pwc::project
