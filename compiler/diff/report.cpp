#include <algorithm>
#include <array>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/diff/diff.h"

namespace pwc::diff {
namespace {

using TextLines = std::vector<std::string>;

constexpr std::array kind_names{"added", "removed", "changed"};

constexpr std::size_t max_jobs_named = 20;
constexpr std::size_t max_values_shown = 40;

std::string count_of_jobs(std::size_t count) {
  return fmt::format("{} job{}", count, count == 1 ? "" : "s");
}

// Two versions of a long script are cut down to the stretch in which they differ.
void trim_common_lines(TextLines& before, TextLines& after) {
  std::size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  head = std::min({head, before.size() - 1, after.size() - 1});

  const auto differing = std::mismatch(before.rbegin(), before.rend() - static_cast<long>(head) - 1,
                                       after.rbegin(), after.rend() - static_cast<long>(head) - 1);
  const std::size_t tail = differing.first - before.rbegin();

  for (TextLines* lines : {&before, &after}) {
    if (tail > 1) {
      lines->resize(lines->size() - tail);
      lines->emplace_back("...");
    }
    if (head > 1) {
      lines->erase(lines->begin() + 1, lines->begin() + static_cast<long>(head));
      lines->front() = "...";
    }
  }
}

std::vector<TextLines> split_values(const std::vector<std::string>& values) {
  std::vector<TextLines> split;

  for (const std::string& value : values) {
    TextLines& lines = split.emplace_back(absl::StrSplit(value, '\n'));
    if (lines.size() > 1 && lines.back().empty()) {
      lines.pop_back();
    }
  }
  return split;
}

void append_values(std::string& out, char sign, const Change& change,
                   const std::vector<TextLines>& values) {
  const std::string heading =
      change.when.empty() ? change.field : fmt::format("{} ({})", change.field, change.when);

  for (std::size_t index = 0; index < std::min(values.size(), max_values_shown); ++index) {
    const TextLines& lines = values[index];
    if (lines.size() == 1) {
      out += fmt::format("{} {}: {}\n", sign, heading, lines.front());
      continue;
    }

    out += fmt::format("{} {}:\n", sign, heading);
    for (const std::string& line : lines) {
      out += fmt::format("{}{}{}\n", sign, line.empty() ? "" : "     ", line);
    }
  }

  if (values.size() > max_values_shown) {
    out += fmt::format("{} and {} more\n", sign, values.size() - max_values_shown);
  }
}

void append_changes(std::string& out, const std::vector<Change>& changes) {
  for (const Change& change : changes) {
    std::vector<TextLines> removed = split_values(change.removed);
    std::vector<TextLines> added = split_values(change.added);

    if (removed.size() == 1 && added.size() == 1) {
      trim_common_lines(removed.front(), added.front());
    }
    append_values(out, '-', change, removed);
    append_values(out, '+', change, added);
  }
  out += '\n';
}

void append_heading(std::string& out, const JobChange& entry) {
  const NamedJob& first = entry.jobs.front();

  out += kind_names[static_cast<std::size_t>(entry.kind)];
  out += entry.jobs.size() == 1 ? fmt::format(" {} ({})", first.name, first.place)
                                : " " + count_of_jobs(entry.jobs.size());
  if (entry.downstream.value_or(0) > 0) {
    out += fmt::format(", with {} downstream", count_of_jobs(entry.downstream.value_or(0)));
  }
  out += '\n';

  if (entry.jobs.size() == 1) {
    return;
  }
  for (std::size_t index = 0; index < std::min(entry.jobs.size(), max_jobs_named); ++index) {
    out += fmt::format("  {} ({})\n", entry.jobs[index].name, entry.jobs[index].place);
  }
  if (entry.jobs.size() > max_jobs_named) {
    out += fmt::format("  and {} more\n", entry.jobs.size() - max_jobs_named);
  }
}

}  // namespace

std::string to_text(const Difference& difference) {
  if (difference.settings.empty() && difference.jobs.empty()) {
    return "no differences\n";
  }

  std::string out;
  if (!difference.settings.empty()) {
    out += "changed settings\n";
    append_changes(out, difference.settings);
  }

  std::array<std::size_t, kind_names.size()> counts{};
  for (const JobChange& entry : difference.jobs) {
    append_heading(out, entry);
    append_changes(out, entry.changes);
    counts[static_cast<std::size_t>(entry.kind)] += entry.jobs.size();
  }

  const auto [added, removed, changed] = counts;
  return out + fmt::format("{} added, {} removed, {} changed, and {} more downstream of them\n",
                           count_of_jobs(added), removed, changed, difference.downstream);
}

}  // namespace pwc::diff
