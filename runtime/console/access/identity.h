#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pwc::console::access {

// Each role may do all that the earlier ones may.
enum class Role : std::uint8_t { Nobody, ReadOnly, Operator };

constexpr std::string_view name_of(Role role) {
  return role == Role::Operator ? "operator" : "read-only";
}

struct Identity {
  // This is the token's name, or the user that the proxy has signed in.
  std::string name;

  Role role = Role::Nobody;
  bool is_from_proxy = false;
};

}  // namespace pwc::console::access
