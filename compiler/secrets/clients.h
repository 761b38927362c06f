// Some programs take a password by an option whose name does not say so.

#pragma once

#include <optional>
#include <string_view>

namespace pwc::secrets {

// The name is empty for a program that pwc does not know. Programs that take the same options have
// one name.
std::string_view client_named(std::string_view path);

// The password is sought in `word`, which follows the word `before` in a command of that client.
std::optional<std::string_view> client_password(std::string_view client, std::string_view before,
                                                std::string_view word);

// A switch only speaks of a password, as `--no-password` does.
bool is_switch(std::string_view client, std::string_view option);

// Some programs run the command that follows their own options, as `sudo` does.
bool runs_another(std::string_view path);

}  // namespace pwc::secrets
