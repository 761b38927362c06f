// These job types come with pwc. Each is declared in the `.pat` file of its name, just as a project
// declares its own.

#pragma once

#include <span>
#include <string_view>

namespace pwc::frontend::pbc {

struct ShippedJobType {
  std::string_view word;
  std::string_view declaration;
};

std::span<const ShippedJobType> shipped_job_types();

// The preamble holds what the declarations share, and stands before each of them.
std::string_view shipped_preamble();

}  // namespace pwc::frontend::pbc
