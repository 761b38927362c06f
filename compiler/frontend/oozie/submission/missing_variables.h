// Variables that have no value are gathered over a whole job, and each is reported once.

#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "compiler/frontend/context.h"
#include "compiler/frontend/oozie/submission/configuration.h"
#include "compiler/frontend/oozie/xml/element.h"

namespace pwc::frontend::oozie {

struct MissingVariable {
  // The mildest effect comes first.
  enum class Effect : std::uint8_t {
    FailsBranch,  // on some runs, or on none
    FailsErrorPath,
    FailsWorkflow,
    RefusesJob
  };

  MissingVariable(std::string variable, source::Location use, Effect consequence,
                  const Configuration& configuration);

  // This stands for another use of the variable as well, from now on.
  void add_use(const MissingVariable& other);

  std::string name;
  source::Location location;
  Effect effect;

  // The variable's name is probably a slip for that of this property.
  std::string similar;
  source::Location similar_location;

  // This is set where the value cannot be one that is given at submission, and says what to do.
  std::string help;

  // A fix writes this for the name, at the other uses too. It counts only with `similar` or `help`.
  std::string replacement;
  std::set<source::Location> other_uses;

  source::Location emptied_at;

  // This `<sub-workflow>` passes on only what it names, and would have to name the variable.
  const xml::Element* call = nullptr;
  bool caller_has_it = false;
};

// The result is a property whose name this one is probably a slip for, or is empty.
std::string similar_name(const std::string& name, const Configuration& configuration);

// Oozie's client supplies the user's name, so a mere check lets `${user.name}` stand for it.
bool has_stand_in(std::string_view name, const project::Settings& settings);

// A finding with this setting asks for the property. A project gets one such for each name.
diagnostics::SettingFix request_for(const std::string& name);

// The result is the same advice in words.
std::string how_to_give(const std::string& name);

void append_missing(std::vector<MissingVariable>& to, const std::vector<MissingVariable>& more);

// `start` is where the job starts, if a properties file does that.
void report_missing(const std::vector<MissingVariable>& missing, source::Location start,
                    const Context& context);

}  // namespace pwc::frontend::oozie
