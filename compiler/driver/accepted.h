// A project accepts the findings of its baseline, and the lack of the values that it gives at
// submission. Only who reports findings may hide those: a plan must never be made after that.

#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "compiler/driver/compile.h"
#include "compiler/project/baseline.h"

namespace pwc::driver {

struct Hidden {
  // So many findings asked for a value that is given at submission, and so many were known.
  std::size_t submitted = 0;
  std::size_t known = 0;

  // No finding matches these entries of the baseline.
  project::Baseline unmatched;
};

// A value is asked for once in a project. The result has that finding for each use, as it was
// reported.
std::vector<diagnostics::Diagnostic> requests_for_values(const Compilation& compilation);

// The result has the entries of a baseline that make each finding known, starting with its own. One
// that asks for a value has another for each further file that needs the value.
std::vector<std::vector<project::Identity>> identities_of(const Compilation& compilation);

// This takes the accepted findings out of a concluded compilation, and gives the others their
// fingerprints. If the baseline cannot be used, the finding that says so takes the place of all.
// Nothing is hidden if the sources could not be checked.
Hidden hide_accepted(Compilation& compilation);

// This baseline takes the place of the project's. An empty path stands for none.
Hidden hide_accepted(Compilation& compilation, const std::filesystem::path& baseline,
                     const source::FileSystem& file_system);

}  // namespace pwc::driver
