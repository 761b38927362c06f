#pragma once

#include <string_view>

#include "compiler/diagnostics/diagnostics.h"

namespace pwc::frontend::oozie::xml {

// Reports the first thing that a conforming parser would refuse, which pugixml is not. As in
// Oozie, a DOCTYPE is refused too, so no entity is ever read.
bool check_well_formed(std::string_view text, source::FileId file, diagnostics::Diagnostics& out);

}  // namespace pwc::frontend::oozie::xml
