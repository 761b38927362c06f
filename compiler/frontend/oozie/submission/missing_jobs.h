// An application that cannot be compiled still shows in its text which data it reads and writes.

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "compiler/frontend/context.h"
#include "compiler/ir/missing_jobs.h"

namespace pwc::frontend::oozie {

// The pattern has a wildcard for each `${...}` of the text.
std::string pattern_of(std::string_view text);

// A path may be spelt with or without its name node, so the pattern takes any.
std::string pattern_of_uri(std::string_view uri_template);

// The file need not be well formed. A workflow gives no jobs, and a bundle only their names, since
// its coordinators have files of their own.
ir::MissingJobs jobs_sketched_in(const std::filesystem::path& file, const Context& context);

}  // namespace pwc::frontend::oozie
