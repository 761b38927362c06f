#pragma once

#include <string>

#include "compiler/source/files.h"

namespace pwc::diagnostics {

// A place is a location as users name it: a path, with lines and columns.
struct Place : source::Region {
  // The path is relative to the current folder.
  std::string path;
};

// The location must have a place.
Place place_of(source::Location location, const source::Files& files);

}  // namespace pwc::diagnostics
