#pragma once

#include "compiler/diagnostics/catalogue.h"

namespace pwc::driver {

// The catalogue has the rules of every part of the compiler.
diagnostics::Catalogue catalogue();

}  // namespace pwc::driver
