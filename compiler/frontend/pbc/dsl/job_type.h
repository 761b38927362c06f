// Job types that are declared in PBC, in the place of Patriot's plugins.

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
  source::Span place;
  std::vector<Attribute> attributes;

  // Each runs with the job's attributes as its variables. Without `id`, it is WORD_NAME_SUFFIX.
  Proc* id = nullptr;
  Proc* commands = nullptr;

  // The class of its jobs, which has a word for each attribute.
  Class* job_class = nullptr;
};

// Loads the project's declarations and the shipped ones as far as it has to. Null for no such type.
const JobType* find_job_type(Machine& machine, Job& group, std::string_view word);

struct Expansion {
  // Nothing for the usual one.
  std::optional<ir::Text> id;

  // Strings.
  Array* commands = nullptr;
};

// What a job of a declared type becomes, once its attributes have been evaluated.
Expansion expand_declared_job(Machine& machine, Job& job);

}  // namespace pwc::frontend::pbc
