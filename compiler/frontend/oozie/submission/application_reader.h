// A reader evaluates the texts of one application with one job's properties.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/oozie/el/call.h"
#include "compiler/frontend/oozie/el/signatures.h"
#include "compiler/frontend/oozie/submission/evaluated_text.h"
#include "compiler/frontend/oozie/submission/submission.h"

namespace pwc::frontend::oozie {

// A callback answers the calls that are particular to a place. The reader itself has `conf`, `user`
// and the basic functions.
using Functions = std::function<el::Value(const el::Call&)>;

// An obstacle keeps a workflow's text from being part of a plan.
struct Obstacle {
  std::string what;
  source::Location location;

  // This is set when the cause has a finding of its own.
  bool is_reported = false;
};

class ApplicationReader {
 public:
  ApplicationReader(Submission& job, const Configuration& properties)
      : submission(job), configuration(properties), program(job.loader.context.program) {}

  // The result is trimmed, and is unknown after any fault.
  EvaluatedText evaluate(const xml::Text& text, el::Phase phase, const Functions& functions = {});

  // A `${name}` that a property left behind cannot stay in a time, a number or a path.
  EvaluatedText evaluate_fully(const xml::Text& text, el::Phase phase,
                               const Functions& functions = {});

  // The text becomes unknown if it holds such a name. A URI template may keep its time fields.
  void require_substituted(EvaluatedText& evaluated, bool allows_time_fields);

  // Oozie evaluates what some texts come to once more, so that a property can hold a call.
  EvaluatedText evaluate_twice(const xml::Text& text, el::Phase phase);

  // A path that only has to be found may lack the user's name, which Oozie's client always
  // supplies. Any other name makes it unknown.
  void require_findable(EvaluatedText& path);

  // A text that cannot be empty becomes unknown if a key that nothing sets has left it so.
  void require_value(EvaluatedText& evaluated);

  // These note an error in `has_failed`. If a key that nothing sets went into the text, that key is
  // asked for instead.
  diagnostics::Diagnostic& report(const diagnostics::Rule& rule, const EvaluatedText& evaluated,
                                  std::string message);
  diagnostics::Diagnostic& report(const diagnostics::Rule& rule, source::Location location,
                                  std::string message);

  // The variable is added to `missing`.
  MissingVariable& note_missing(const std::string& name, source::Location use,
                                MissingVariable::Effect effect);

  // The first obstacle is kept, unless a later one is a mistake and that is not.
  void note_obstacle(Obstacle found);

  // This finds the place in a property's value at which a `${name}` was written.
  source::Location find_writer_of(const std::string& placeholder, source::Location fallback) const;

  DocumentLoader& loader() const { return submission.loader; }

  Budget& budget() const { return loader().budget; }

  Submission& submission;
  const Configuration& configuration;
  ir::Program& program;

  // This tells whether a name is that of a node or an event, which the function takes in quotes.
  std::function<bool(std::string_view function, const std::string& name)> names_part;

  // A reader has failed once it has met an error, or a value that is unknown.
  bool has_failed = false;

  // If this is set, the findings go here, and nobody sees them.
  std::optional<diagnostics::Diagnostics> held_back;

  // The owner passes these on.
  std::vector<MissingVariable> missing;
  std::optional<Obstacle> obstacle;

  // Every name that is looked up is listed, set or not.
  std::vector<std::string> names_read;

 private:
  EvaluatedText evaluate_expressions(const xml::Text& text, el::Phase phase,
                                     const Functions& functions);
  void ask_for_unset_keys(const EvaluatedText& evaluated);

  // A finding that gives way to another is written here.
  diagnostics::Diagnostic unseen_;
};

// The place is that of the whole text when escapes or comments hide the part.
source::Location locate_in(const xml::Text& text, el::Range range, const source::Files& files);

}  // namespace pwc::frontend::oozie
