// No secret enters a generated file.

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/context.h"
#include "compiler/frontend/oozie/xml/parse.h"
#include "compiler/ir/oozie_sources.h"
#include "compiler/secrets/collector.h"

namespace pwc::frontend::oozie::copy {

// Whatever the plan leaves out is taken out here too. The texts then ask for it with `conf`, and
// the job is given it when it is submitted.
void withhold_secrets(const Context& context, ir::OozieApplication& application,
                      std::vector<ir::Markup>& coordinator_parts);

// A secret in an element's attributes is reported if `withhold_secrets` cannot take it out.
void refuse_hidden_in_attributes(const Context& context, const xml::Element& element);

// The secrets in the file's comments are blanked. The result is empty if the file holds keys, or
// settings with a secret among them.
std::optional<std::string> bytes_to_copy(const secrets::Names& names,
                                         const std::filesystem::path& file,
                                         const std::string& bytes);

}  // namespace pwc::frontend::oozie::copy
