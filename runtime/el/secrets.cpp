#include "runtime/el/secrets.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <utility>

#include <absl/strings/ascii.h>

#include "runtime/el/calls.h"
#include "runtime/support/files.h"
#include "runtime/support/utf8.h"

namespace pwc::el {
namespace {

constexpr const char* folder_variable = "PWC_SECRETS_DIR";

// The store's password, and every variable of a plan of format 1, ends with one of these.
constexpr auto secret_endings = std::to_array<std::string_view>(
    {"PASSWORD", "PASSWD", "PASSPHRASE", "SECRET", "SECRETKEY", "SECRETACCESSKEY", "APIKEY",
     "ACCESSTOKEN", "APITOKEN", "AUTHTOKEN"});

// Editors and `echo` add a line end, and some a byte-order mark, which are no part of the value.
std::string read_secret_file(const std::filesystem::path& path) {
  std::error_code unreadable;
  const std::optional<std::string> bytes =
      std::filesystem::is_regular_file(path, unreadable) ? support::read_file(path) : std::nullopt;
  if (!bytes) {
    throw CallError("cannot read the secret in " + path.string());
  }

  std::string value(support::without_byte_order_mark(*bytes));
  if (value.find('\0') != std::string::npos) {
    throw CallError("the secret in " + path.string() + " holds a NUL byte; save it as UTF-8");
  }

  if (value.ends_with('\n')) {
    value.resize(value.size() - (value.ends_with("\r\n") ? 2 : 1));
  }
  return value;
}

}  // namespace

bool is_secret_variable(std::string_view name) {
  if (!name.starts_with("PWC_")) {
    return false;
  }

  std::string letters;
  std::ranges::copy_if(name, std::back_inserter(letters), absl::ascii_isalpha);
  return name.starts_with(secret_prefix) || name.starts_with("PWC_SLACK_URL_") ||
         name == folder_variable || std::ranges::any_of(secret_endings, [&](std::string_view end) {
           return letters.ends_with(end);
         });
}

std::optional<std::string> find_secret(const std::string& variable) {
  if (const char* value = std::getenv(variable.c_str())) {
    return value;
  }

  for (const char* source : {folder_variable, "CREDENTIALS_DIRECTORY"}) {
    const char* folder = std::getenv(source);
    if (folder == nullptr || *folder == '\0' || variable.find('/') != std::string::npos) {
      continue;
    }

    const std::filesystem::path path = std::filesystem::path(folder) / variable;
    if (std::error_code unreadable; std::filesystem::exists(path, unreadable) || unreadable) {
      return read_secret_file(path);
    }
  }
  return std::nullopt;
}

std::string read_secret(const std::string& variable) {
  std::optional<std::string> value = find_secret(variable);
  if (!value) {
    throw CallError("a plan holds no secret, so " + variable +
                    " has to be a variable of the environment, or a file in $" + folder_variable);
  }
  return std::move(*value);
}

}  // namespace pwc::el
