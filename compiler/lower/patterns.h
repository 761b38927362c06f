#pragma once

#include <string_view>

#include "runtime/plan/shape.h"

namespace pwc::lower {

// A pattern may pick among the names of a shape if a part of it can lie on what changes in them.
// If no part can, it matches all of them or none.
bool may_pick_names(std::string_view pattern, const plan::Shape& shape,
                    const plan::Expressions& expressions);

}  // namespace pwc::lower
