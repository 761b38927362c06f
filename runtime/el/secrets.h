// A plan holds no secret. In its place it names a variable, which the host of the run provides.

#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pwc::el {

inline constexpr std::string_view secret_prefix = "PWC_SECRET_";

// Any account can read a process's arguments. So a script with a secret in it goes in this
// variable, and the shell is given this in its place.
inline constexpr std::string_view script_variable = "PWC_SECRET_SCRIPT";
inline constexpr std::string_view script_starter =
    R"(set -- "$PWC_SECRET_SCRIPT"; unset PWC_SECRET_SCRIPT; eval "shift; $1")";

// A secret variable of the environment holds a secret, or says where they are. The name alone
// tells, so it does not matter which plan a variable is meant for.
bool is_secret_variable(std::string_view name);

// A secret comes from the environment, or else from the file of that name in $PWC_SECRETS_DIR or in
// systemd's $CREDENTIALS_DIRECTORY. It is read anew each time. A file that is of no use throws
// CallError.
std::optional<std::string> find_secret(const std::string& variable);

// This does the same, but throws CallError if there is no such secret.
std::string read_secret(const std::string& variable);

}  // namespace pwc::el
