// What a plan file wraps its body in. Integers are little-endian.
//
//   8 bytes  magic
//   4 bytes  format version
//   4 bytes  n
//   n bytes  the body, as one zstd frame
//   8 bytes  XXH64 of all that comes before

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pwc::plan {

// The first byte starts no UTF-8 text, so no source file is taken for a plan.
constexpr std::string_view plan_magic = "\x89PWCPLAN";

constexpr std::uint32_t plan_format_version = 2;

std::string seal(std::string_view body);

// Throws PlanError.
std::string unseal(std::string_view file);

// Of a file that `unseal` takes.
std::uint32_t format_of(std::string_view file);

}  // namespace pwc::plan
