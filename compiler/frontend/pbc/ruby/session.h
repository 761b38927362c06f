#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "compiler/frontend/context.h"
#include "compiler/frontend/pbc/partial/tabulator.h"
#include "compiler/frontend/pbc/ruby/library.h"
#include "compiler/frontend/pbc/ruby/unset.h"
#include "compiler/frontend/pbc/syntax/parse.h"

namespace pwc::frontend::pbc {

struct Lifted;
struct Method;

// What all the evaluations of a project share.
struct Session {
  Context context;
  const Library& library;
  Tabulator tabulator;

  // Results of `lift`, by function and operands.
  std::map<std::string, std::shared_ptr<const Lifted>> lifted;

  // Macro files, templates and late strings, by text and place.
  std::map<std::string, Parsed> parsed;

  // By the path that the sources name them with.
  std::map<std::string, source::FileId> named_files;

  // The place and message of each finding so far.
  std::set<std::pair<source::Span, std::string>> reported;

  // What the nils of variables that are not set point to.
  std::set<Unset> unset_reads;

  // Where each was assigned.
  std::map<std::string, source::Span> globals_of_this_file;
  std::map<std::string, source::Span> globals_of_earlier_files;

  bool has_read_home = false;

  // If set, it sees each call of a built-in method first. Tests learn from it what they cover.
  std::function<void(const Method&, const Call&)> on_builtin_call;
};

}  // namespace pwc::frontend::pbc
