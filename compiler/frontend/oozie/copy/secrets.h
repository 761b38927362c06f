// No secret enters a generated file.

#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "compiler/ir/oozie_sources.h"
#include "compiler/secrets/ledger.h"

namespace pwc::frontend::oozie::copy {

// Takes out what the plan leaves out too. The texts then ask for it with `conf`, and the job is
// given it when it is submitted.
void withhold_secrets(const secrets::Ledger& ledger, ir::OozieApplication& application,
                      std::vector<ir::Markup>& coordinator_parts);

// Whether a file holds keys, or settings with a secret among them.
bool is_withheld(const secrets::Names& names, const std::filesystem::path& file,
                 std::string_view bytes);

}  // namespace pwc::frontend::oozie::copy
