// These record what an editor asks about. They do nothing unless the unit keeps symbols.

#pragma once

#include <filesystem>

#include "compiler/frontend/context.h"
#include "compiler/frontend/oozie/el/value.h"
#include "compiler/frontend/oozie/submission/configuration.h"

namespace pwc::frontend::oozie {

// The file of the place gets its variables from this configuration.
void record_variables(source::Location place, const Configuration& configuration,
                      const Context& context);

void record_value(source::Location place, const el::Value& value, const Context& context);

void record_link(source::Location place, const std::filesystem::path& file, const Context& context);

// The file shares its names with the one that includes it at this place.
void record_include(source::Location place, const std::filesystem::path& file,
                    const Context& context);

}  // namespace pwc::frontend::oozie
