// The job types that come with pwc. Each is declared in the `.pat` file of its name, just as a
// project declares its own.

#pragma once

#include <span>
#include <string_view>

namespace pwc::frontend::pbc {

struct ShippedJobType {
  std::string_view word;
  std::string_view declaration;
};

std::span<const ShippedJobType> shipped_job_types();

// What the declarations share. It stands before each of them.
std::string_view shipped_preamble();

}  // namespace pwc::frontend::pbc
