// No secret enters a generated file.

#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/xml/element.h"
#include "compiler/ir/oozie_sources.h"

namespace pwc::frontend::oozie::copy {

// Takes out what the plan leaves out too, and each property that has one of `passwords` for its
// value. The texts then ask for it with `conf`, and the job is given it when it is submitted.
void withhold_secrets(const std::set<std::string>& passwords, ir::OozieApplication& application,
                      std::vector<ir::Markup>& coordinator_parts);

// Of a Hadoop `<configuration>`.
bool has_secret_property(const xml::Element& configuration);

}  // namespace pwc::frontend::oozie::copy
