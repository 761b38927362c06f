// A statement with a mistake does not do all that it was meant to. Its effects are what it might
// have done, as far as its text and the values of its variables tell.

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "compiler/frontend/pbc/ruby/frame.h"
#include "compiler/frontend/pbc/syntax/ast.h"
#include "compiler/ir/missing_jobs.h"
#include "compiler/source/files.h"

namespace pwc::frontend::pbc {

using NameSet = std::set<std::string, std::less<>>;

// Among a job's settings these stand for a param whose name is not known, and for any setting.
constexpr std::string_view any_param = "param";
constexpr std::string_view any_setting = "*";

struct Effects {
  // The statement might have set, changed or defined these. The names are those of methods,
  // constants and all other variables.
  std::set<LazyValue*> locals;
  NameSet names;

  // It might have given these to the job or group in whose block it stands: words and params.
  NameSet settings;

  ir::MissingJobs jobs;

  // It might have kept the statements after it from running.
  bool may_jump = false;

  // It might have run code that is not to be seen, and so have defined anything.
  bool runs_unseen_code = false;
};

// This is code that a call may run, with the frame that it is written in.
struct Callable {
  const ast::Function* function = nullptr;
  std::shared_ptr<Frame> frame;
};

// Methods and macros are looked up by their names alone.
using Callables = std::map<std::string, std::map<const ast::Function*, Callable>, std::less<>>;

struct Surroundings {
  const source::Files& files;
  const Callables& callables;

  // Without a frame, no variable has a known value.
  Frame* frame = nullptr;

  // The statement has failed on this unknown word, if on any, for which the other may be meant.
  std::string_view unknown_word;
  std::string_view meant_word;

  // Each node that is looked at takes one of these. With none left, anything may have happened.
  std::int64_t& steps_left;
};

void add_effects(ast::Expr statement, const Surroundings& surroundings, Effects& effects);

// The result is what a file might make that has given no jobs.
ir::MissingJobs jobs_in(ast::Expr body, const source::Files& files);

}  // namespace pwc::frontend::pbc
