#include "runtime/plan/hook_settings.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

namespace pwc::plan {

List hook_setting(const Expressions& expressions, const Hook& hook, std::string_view name) {
  for (const HookProperty& property : hook.properties) {
    if (expressions.strings[property.name] == name) {
      return property.value;
    }
  }
  return {};
}

double hook_number(const std::string& value) {
  constexpr double largest = 1e9;

  double number = 0;
  return absl::SimpleAtod(value, &number) && number > 0 ? std::min(number, largest) : 0;
}

// Patriot takes its exit codes, 0 and 1, or any text that holds a result's name. A list that has a
// number in it is one JSON value.
bool covers_result(const std::vector<std::string>& values, bool has_succeeded) {
  const char* name = has_succeeded ? "succeeded" : "failed";
  const char exit_code = has_succeeded ? '0' : '1';

  return std::ranges::any_of(values, [&](const std::string& value) {
    const bool is_json = value.size() == 1 || value.starts_with('[');
    return absl::StrContains(absl::AsciiStrToLower(value), name) ||
           (is_json && absl::StrContains(value, exit_code));
  });
}

std::string slack_variable(std::string_view api_key) {
  std::string name = "PWC_SLACK_URL_";
  for (const char byte : api_key) {
    name += absl::ascii_isalnum(byte) ? absl::ascii_toupper(byte) : '_';
  }
  return name;
}

}  // namespace pwc::plan
