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
#include "runtime/support/memo.h"

namespace pwc::frontend::pbc {

struct Lifted;
struct Method;
struct SharedLifted;

namespace files {
struct PathCache;
}

namespace formats {
struct Document;
}

namespace strings {
struct RegexpCache;
}

// All the files of a project share these. Their keys are those of the same members of a session.
struct SharedCaches {
  support::Memo<std::string, SharedLifted> lifted;
  support::Memo<std::string, Parsed> parsed;

  // Data files are kept by a hash of their text. A template may give another text for each file and
  // date, so only the latest few of those are.
  support::Memo<std::string, formats::Document> documents;
  support::Memo<std::string, formats::Document> rendered_documents{32};
};

// All the evaluations of one file share a session.
struct Session {
  Context context;
  const Library& library;
  Tabulator tabulator;
  std::shared_ptr<SharedCaches> shared = std::make_shared<SharedCaches>();

  // The results of `lift` are kept by function and operands.
  std::map<std::string, std::shared_ptr<const Lifted>> lifted;

  // Macro files, templates and late strings, by text and place.
  std::map<std::string, std::shared_ptr<const Parsed>> parsed;

  // Compiling a regular expression costs steps, so no file may find one that another compiled.
  std::shared_ptr<strings::RegexpCache> regexps;

  // The key is the path by which the sources name the file.
  std::map<std::string, source::FileId> named_files;

  // What has been found out about the paths of data files.
  std::shared_ptr<files::PathCache> paths;

  // What the nils of variables that are not set point to.
  std::set<Unset> unset_reads;

  // Each global is kept with the place where it was assigned.
  std::map<std::string, source::Location> globals_of_this_file;
  std::map<std::string, source::Location> globals_of_earlier_files;

  bool has_read_home = false;

  // If set, it sees each call of a built-in method first. Tests learn from it what they cover.
  std::function<void(const Method&, const Call&)> on_builtin_call;
};

}  // namespace pwc::frontend::pbc
