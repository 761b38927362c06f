#pragma once

#include <string>

#include "compiler/source/files.h"

namespace pwc::diagnostics {

// A span as users name it.
struct Place {
  // Relative to the current folder.
  std::string path;

  source::Position begin;
  source::Position end;
};

// The span must have a place.
Place place_of(source::Span span, const source::Files& files);

}  // namespace pwc::diagnostics
