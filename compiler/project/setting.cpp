#include "compiler/project/setting.h"

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/time/time.h>
#include <fmt/core.h>

#include "compiler/project/rules.h"
#include "runtime/support/near_match.h"

namespace pwc::project {
namespace {

using Type = TomlValue::Type;

constexpr std::int64_t max_duration_days = 3660;

// An optional count of days comes before Abseil's duration, which has no unit longer than the hour.
std::optional<std::int64_t> parse_duration(std::string text) {
  std::uint32_t days = 0;
  if (const std::size_t unit = text.find('d'); unit != std::string::npos) {
    if (!absl::SimpleAtoi(text.substr(0, unit), &days)) {
      return std::nullopt;
    }
    text = unit + 1 == text.size() ? "0" : text.substr(unit + 1);
  }

  absl::Duration duration;
  if (!absl::ParseDuration(text, &duration) || duration < absl::ZeroDuration()) {
    return std::nullopt;
  }

  duration += absl::Hours(24) * days;

  // Less than a second would count as 0, which turns a limit off.
  const bool is_too_short = duration > absl::ZeroDuration() && duration < absl::Seconds(1);
  if (is_too_short || duration > absl::Hours(24) * max_duration_days) {
    return std::nullopt;
  }
  return absl::ToInt64Seconds(duration);
}

void report_unknown_key(const Setting& member, std::span<const Key> keys) {
  std::vector<std::string> names;
  for (const Key& key : keys) {
    names.emplace_back(key.name);
  }

  auto& finding = member.report_key(fmt::format("unknown key `{}`", member.key()));
  if (const auto match = support::near_match(member.key(), names)) {
    finding.suggest(member.key(), *match);
  } else {
    finding.help(fmt::format("the keys here are {}", absl::StrJoin(names, ", ")));
  }
}

}  // namespace

std::optional<std::string> Setting::string() const {
  if (value_->type != Type::String) {
    return refuse("a string");
  }
  return value_->text;
}

std::optional<std::int64_t> Setting::integer(std::int64_t least, std::int64_t most) const {
  if (value_->type != Type::Integer || value_->integer < least || value_->integer > most) {
    return refuse(fmt::format("a whole number from {} to {}", least, most));
  }
  return value_->integer;
}

std::optional<time::Day> Setting::date() const {
  const std::optional<time::Day> day = time::parse_date(value_->text);
  return day ? day : refuse("a date such as 2015-04-01");
}

std::optional<std::int64_t> Setting::duration() const {
  const std::optional<std::int64_t> seconds = parse_duration(value_->text);
  return seconds ? seconds : refuse(R"(a duration such as "1d", "1d6h" or "90m", up to ten years)");
}

std::optional<std::string> Setting::text() const {
  if (value_->type == Type::List || value_->type == Type::Table) {
    return refuse("a single value");
  }
  return value_->text;
}

std::optional<std::size_t> Setting::one_of(const std::vector<std::string>& words) const {
  const auto word = std::ranges::find(words, value_->text);
  if (word == words.end()) {
    return refuse(fmt::format(R"(one of "{}")", absl::StrJoin(words, R"(", ")")));
  }
  return word - words.begin();
}

std::vector<std::string> Setting::command() const {
  if (value_->type == Type::String && !value_->text.empty()) {
    return {value_->text};
  }
  if (value_->type != Type::List || value_->members.empty()) {
    refuse(R"(a program, or a list such as ["program", "argument"])");
    return {};
  }
  return strings();
}

std::vector<std::string> Setting::strings() const {
  std::vector<std::string> found;
  for (const Setting& item : list()) {
    if (std::optional<std::string> text = item.string()) {
      found.push_back(std::move(*text));
    }
  }
  return found;
}

std::vector<Setting> Setting::list() const {
  if (value_->type != Type::List) {
    refuse(R"(a list, such as ["a", "b"])");
    return {};
  }

  std::vector<Setting> items;
  for (const TomlValue& item : value_->members) {
    items.emplace_back(item, fmt::format("{}[{}]", name_, items.size()), *context_);
  }
  return items;
}

std::vector<Setting> Setting::table() const {
  if (!is_table()) {
    refuse(fmt::format("a table, under the line `[{}]`", name_));
    return {};
  }

  std::vector<Setting> members;
  for (const TomlValue& member : value_->members) {
    members.emplace_back(member, name_of_member(member.key), *context_);
  }
  return members;
}

std::vector<Setting> Setting::one_or_many() const {
  return value_->type == Type::List ? list() : std::vector{*this};
}

std::optional<Setting> Setting::member(std::string_view key) const {
  const auto found = std::ranges::find(value_->members, key, &TomlValue::key);
  if (found == value_->members.end()) {
    return std::nullopt;
  }
  return Setting(*found, name_of_member(found->key), *context_);
}

diagnostics::Diagnostic& Setting::report(std::string message) const {
  return context_->out.report(diagnostics::rules::bad_setting, value_->location,
                              std::move(message));
}

diagnostics::Diagnostic& Setting::report_key(std::string message) const {
  return context_->out.report(diagnostics::rules::bad_setting, value_->key_location,
                              std::move(message));
}

std::string Setting::name_of_member(const std::string& key) const {
  return name_.empty() ? key : name_ + "." + key;
}

std::nullopt_t Setting::refuse(std::string_view expected) const {
  report(fmt::format("`{}` must be {}", name_, expected));
  return std::nullopt;
}

bool read_keys(const Setting& table, std::span<const Key> keys, Settings& settings) {
  bool knows_all = table.is_table();

  for (const Setting& member : table.table()) {
    if (std::ranges::find(keys, member.key(), &Key::name) == keys.end()) {
      report_unknown_key(member, keys);
      knows_all = false;
    }
  }

  for (const Key& key : keys) {
    if (const std::optional<Setting> member = table.member(key.name)) {
      key.read(*member, settings);
    }
  }
  return knows_all;
}

}  // namespace pwc::project
