#pragma once

#include <map>
#include <memory>
#include <string>

#include "compiler/frontend/context.h"
#include "compiler/frontend/pbc/partial/tabulator.h"
#include "compiler/frontend/pbc/ruby/library.h"
#include "compiler/frontend/pbc/syntax/parse.h"

namespace pwc::frontend::pbc {

struct Lifted;

// What all the evaluations of a project share.
struct Session {
  Context context;
  const Library& library;
  Tabulator tabulator;

  // Results of `lift`, by function and operands.
  std::map<std::string, std::shared_ptr<const Lifted>> lifted;

  // Macro files, templates and late strings, by text and place.
  std::map<std::string, Parsed> parsed;
};

}  // namespace pwc::frontend::pbc
