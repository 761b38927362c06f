#pragma once

#include <deque>
#include <memory>
#include <set>
#include <string>

#include "compiler/frontend/pbc/dsl/job_type.h"
#include "compiler/frontend/pbc/interpreter/generated_code.h"
#include "compiler/frontend/pbc/ruby/frame.h"

namespace pwc::frontend::pbc {

// A script holds the DSL's state in one evaluation of a file.
struct Script {
  const ast::Tree& tree;

  // The file's constants are kept here.
  std::shared_ptr<const Nesting> nesting;

  std::deque<JobType> types;
  bool has_project_types = false;

  // Each template that is being rendered has its output here, innermost last.
  struct Rendering {
    source::FileId file;
    GeneratedCode output;
  };

  std::deque<Rendering> renderings;

  // The names come from every job and group.
  std::set<std::string> param_names;

  // This counts the jobs and groups made so far.
  std::size_t member_count = 0;

  // The file has run, and its jobs are being resolved.
  bool is_building = false;
};

}  // namespace pwc::frontend::pbc
