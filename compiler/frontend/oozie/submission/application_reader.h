// Evaluates the texts of one application with one job's properties.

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

// Answers the calls that are particular to a place. The reader itself has `conf`, `user` and the
// basic functions.
using Functions = std::function<el::Value(const el::Call&)>;

// What keeps a workflow's text from being part of a plan.
struct Obstacle {
  std::string what;
  source::Span span;

  // Whether its cause has a finding of its own.
  bool is_reported = false;
};

class ApplicationReader {
 public:
  ApplicationReader(Submission& job, const Configuration& properties)
      : submission(job), configuration(properties), program(job.loader.context.program) {}

  // Trimmed. The result is unknown after any fault.
  EvaluatedText evaluate(const xml::Text& text, el::Phase phase, const Functions& functions = {});

  // For a time, a number or a path, in which a `${name}` that a property left behind cannot stay.
  EvaluatedText evaluate_fully(const xml::Text& text, el::Phase phase,
                               const Functions& functions = {});

  // Makes the text unknown if it holds such a name. A URI template may keep its time fields.
  void require_substituted(EvaluatedText& evaluated, bool allows_time_fields);

  // The same for a path that only has to be found, which it can be without the user's name. Oozie's
  // client always supplies that.
  void require_findable(EvaluatedText& path);

  // These note an error in `has_failed`.
  diagnostics::Diagnostic& report(const diagnostics::Rule& rule, const EvaluatedText& evaluated,
                                  std::string message);
  diagnostics::Diagnostic& report(const diagnostics::Rule& rule, source::Span span,
                                  std::string message);

  // Adds a variable to `missing`.
  void note_missing(const std::string& name, source::Span use, MissingVariable::Effect effect);

  // The place in a property's value at which a `${name}` was written.
  source::Span find_writer_of(const std::string& placeholder, source::Span fallback) const;

  DocumentLoader& loader() const { return submission.loader; }

  Budget& budget() const { return loader().budget; }

  Submission& submission;
  const Configuration& configuration;
  ir::Program& program;

  // Whether there has been an error, or a value that is unknown.
  bool has_failed = false;

  // The owner passes these on.
  std::vector<MissingVariable> missing;
  std::optional<Obstacle> obstacle;

  // Every name that has been looked up, set or not.
  std::vector<std::string> names_read;
};

// Whether workflows have a constant of this name, such as `GB`.
bool is_workflow_constant(std::string_view name);

// The place of a part of a text. That of the whole when escapes or comments hide the part.
source::Span locate_in(const xml::Text& text, el::Range range, const source::Files& files);

}  // namespace pwc::frontend::oozie
