// No secret enters a generated file.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/context.h"
#include "compiler/frontend/oozie/xml/parse.h"
#include "compiler/ir/oozie_sources.h"
#include "compiler/secrets/ledger.h"

namespace pwc::frontend::oozie::copy {

// Takes out what the plan leaves out too. The texts then ask for it with `conf`, and the job is
// given it when it is submitted.
void withhold_secrets(const Context& context, ir::OozieApplication& application,
                      std::vector<ir::Markup>& coordinator_parts);

// Reports the secrets in an element's attributes that `withhold_secrets` cannot take out.
void refuse_hidden_in_attributes(const Context& context, const xml::Element& element);

// The file with the secrets in its comments blanked. Nothing if it holds keys, or settings with a
// secret among them.
std::optional<std::string> bytes_to_copy(const secrets::Names& names,
                                         const std::filesystem::path& file,
                                         const std::string& bytes);

}  // namespace pwc::frontend::oozie::copy
