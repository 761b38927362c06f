// A fingerprint is a hash of what units depend on besides the files that they read. It is the same
// in every process.

#pragma once

#include <cstdint>

#include "compiler/driver/compile.h"
#include "compiler/secrets/collector.h"

namespace pwc::driver {

// The settings follow from the request, and from the files that were read to open the project.
std::uint64_t fingerprint_of_settings(const project::Request& request, const Compilation& opened,
                                      const Options& options);

std::uint64_t with_secrets(std::uint64_t fingerprint, const secrets::Learnt& learnt);

// This adds the names of all the project's files.
std::uint64_t with_inputs(std::uint64_t fingerprint, const project::Inputs& inputs);

}  // namespace pwc::driver
