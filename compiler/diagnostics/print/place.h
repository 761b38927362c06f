#pragma once

#include <string>

#include "compiler/source/files.h"

namespace pwc::diagnostics {

// A place is a span as users name it.
struct Place : source::Region {
  // The path is relative to the current folder.
  std::string path;
};

// The span must have a place.
Place place_of(source::Span span, const source::Files& files);

}  // namespace pwc::diagnostics
