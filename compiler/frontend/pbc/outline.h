// An editor learns here what a file of Ruby names, and what can be written in it.

#pragma once

#include <cstdint>

#include "compiler/ir/outline.h"
#include "compiler/source/files.h"

namespace pwc::frontend::pbc {

// This parses, so it needs the stack of one of the `Workers`.
ir::Outline outline_of(const source::File& file);

ir::Expectation expectation_at(const source::File& file, std::uint32_t offset);

}  // namespace pwc::frontend::pbc
