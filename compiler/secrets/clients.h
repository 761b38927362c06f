// The options by which programs take a password, where the option's name does not say so.

#pragma once

#include <optional>
#include <string_view>

namespace pwc::secrets {

// A program that pwc knows. Empty for any other. Programs that take the same options have one name.
std::string_view client_named(std::string_view path);

// The password in `word`, which follows the word `before` in a command of that client.
std::optional<std::string_view> client_password(std::string_view client, std::string_view before,
                                                std::string_view word);

// Whether an option is a switch, which only speaks of a password: `--no-password`.
bool is_switch(std::string_view client, std::string_view option);

// Whether the program runs the command that follows its own options, as `sudo` does.
bool runs_another(std::string_view path);

}  // namespace pwc::secrets
