// A plan file wraps its body in this envelope. Integers are little-endian.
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

// A fault in the envelope is thrown as a PlanError.
std::string unseal(std::string_view file);

// The file must be one that `unseal` accepts.
std::uint32_t format_of(std::string_view file);

}  // namespace pwc::plan
