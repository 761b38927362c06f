// A unit is what a front end makes of one PBC file or one Oozie job. Its ids are its own, and
// nothing in it depends on which other units are compiled, on which thread or in what order.

#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/ir/program.h"
#include "compiler/source/files.h"

namespace pwc::ir {

// A run takes each of these secrets from a variable.
struct SecretVariable {
  std::string variable;
  std::string name;
  std::string value;
  source::Location place;

  // A secret is shared if the project has declared that all jobs take it from one variable.
  bool is_shared = false;

  // The note that names the variable has this position among the unit's findings.
  std::size_t note = 0;
};

// Some properties are shown to be secrets only by their use, as in `<password>${x}</password>`. By
// then a copy may be in the plan, so the sources are compiled again with this knowledge.
struct LearntProperties {
  // A property is known by where its value is written, or by its name if it comes from `-D`.
  std::set<source::Location> places;
  std::set<std::string> names;

  bool operator==(const LearntProperties&) const = default;
};

struct Secrets {
  std::vector<SecretVariable> variables;

  // The set has all the values that the sources spell out, also those that stay in the plan.
  std::set<std::pair<source::Location, std::string>> values;

  LearntProperties learnt;
};

// Patriot runs all of its files in one Ruby, so a file would see an earlier one's global variables.
struct Globals {
  // Each variable maps to the place where it is first assigned.
  std::map<std::string, source::Location> assigned;

  // The unit read these while they were not set.
  std::set<std::string> missed;
};

struct Survey;

struct Unit {
  explicit Unit(plan::Plan settings) : program(std::move(settings)) {}

  Program program;
  diagnostics::Diagnostics findings;
  Secrets secrets;
  Globals globals;

  // These are null unless the environment asks for them.
  std::shared_ptr<Symbols> symbols;
  std::shared_ptr<Survey> survey;

  // A unit keeps the texts that it loaded, and all that it asked of the file system.
  std::vector<std::shared_ptr<const source::File>> files;
  source::ReadRecord reads;
};

// A finished unit never changes, so it can be linked any number of times.
using SharedUnit = std::shared_ptr<const Unit>;

}  // namespace pwc::ir
