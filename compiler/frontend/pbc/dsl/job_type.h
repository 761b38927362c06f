// Job types that are declared in PBC take the place of Patriot's plugins.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/dsl/job.h"

namespace pwc::frontend::pbc {

struct JobType {
  struct Attribute {
    std::string name;
    Value default_value;
    bool is_required = false;
  };

  std::string word;
  source::Location place;
  std::vector<Attribute> attributes;

  // Each runs with the job's attributes as its variables. Without `id`, it is WORD_NAME_SUFFIX.
  Proc* id = nullptr;
  Proc* commands = nullptr;

  // Jobs of the type have this class, which has a word for each attribute.
  Class* job_class = nullptr;
};

// The project's declarations and the shipped ones are loaded as far as they are needed. The result
// is null if there is no such type.
const JobType* find_job_type(Machine& machine, Job& group, std::string_view word);

struct Expansion {
  // A job with the usual id has none here.
  std::optional<ir::Text> id;

  // The commands are Strings.
  Array* commands = nullptr;
};

// A job of a declared type is expanded once its attributes have been evaluated.
Expansion expand_declared_job(Machine& machine, Job& job);

}  // namespace pwc::frontend::pbc
