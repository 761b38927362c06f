// An editor's questions about the text of one file go to the front end of its language.

#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/outline.h"
#include "compiler/project/settings.h"
#include "compiler/source/files.h"

namespace pwc::driver {

// PBC's macros and templates may have any name, so this is true of all but the known formats.
bool may_be_ruby(const source::File& file);

// There is an outline for each file. That of a data file is empty.
std::vector<ir::Outline> outlines_of(const std::vector<const source::File*>& files);

ir::Expectation expectation_at(const source::File& file, std::uint32_t offset,
                               const project::Settings& settings);

}  // namespace pwc::driver
