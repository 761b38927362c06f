// An editor learns here what an XML or properties file names, and what can be written in it.

#pragma once

#include <cstdint>

#include "compiler/ir/outline.h"
#include "compiler/project/settings.h"
#include "compiler/source/files.h"

namespace pwc::frontend::oozie {

ir::Outline outline_of(const source::File& file);

ir::Expectation expectation_at(const source::File& file, std::uint32_t offset,
                               const project::Settings& settings);

}  // namespace pwc::frontend::oozie
