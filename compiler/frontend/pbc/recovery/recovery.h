// A file that has shown a mistake is evaluated again, and this time goes on after each one. What a
// failed statement might have done is then in doubt, and code that depends on it fails in its turn,
// without a finding. So a file with no mistake is never evaluated in any other way than Ruby's.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "compiler/frontend/pbc/recovery/effects.h"
#include "compiler/frontend/pbc/ruby/machine.h"

namespace pwc::frontend::pbc {

class Recovery {
 public:
  // `on_finding` is called whenever a mistake has been added to the machine's findings. It says
  // whether more are wanted.
  Recovery(Machine& machine, std::function<bool()> on_finding);

  ~Recovery() { machine_.recovery = nullptr; }

  Recovery(const Recovery&) = delete;
  Recovery& operator=(const Recovery&) = delete;

  // The statements are run in turn, until `run` gives false. If they cannot go on, or if a value
  // that is needed depends on one that has failed, a Fatal without a finding is thrown.
  void run_statements(Frame& frame, std::span<const ast::Expr> statements,
                      const std::function<bool(ast::Expr)>& run);

  // The result is false if the work has met a mistake.
  bool attempt(const std::function<void()>& work);

  // The mistake leaves nothing in doubt.
  void report(diagnostics::Diagnostic finding);

  // Reading a constant or any variable but a local one fails if it is in doubt.
  void check_variable(std::string_view name) const;

  void note_definition(const std::string& name, const Proc& body);

  // Failed statements might have given these to the job whose block is running.
  NameSet settings_in_doubt;

  ir::MissingJobs missing_jobs;

  // Code that could not be loaded might have defined anything.
  bool has_missed_code() const { return has_missed_code_; }

  std::size_t failure_count() const { return failures_; }

  // While this lives, the value of the code that runs is needed, or is not.
  class ValueUse {
   public:
    ValueUse(Machine& machine, bool is_needed)
        : recovery_(machine.recovery),
          was_needed_(recovery_ != nullptr &&
                      std::exchange(recovery_->is_value_needed_, is_needed)) {}

    ~ValueUse() {
      if (recovery_ != nullptr) {
        recovery_->is_value_needed_ = was_needed_;
      }
    }

    ValueUse(const ValueUse&) = delete;
    ValueUse& operator=(const ValueUse&) = delete;

   private:
    Recovery* recovery_;
    bool was_needed_;
  };

  // While this lives, an exception that passes the test is left to the code that is to catch it.
  class Rescuer {
   public:
    using Test = std::function<bool(const Value&)>;

    Rescuer(Machine& machine, Test takes);
    ~Rescuer();

    Rescuer(const Rescuer&) = delete;
    Rescuer& operator=(const Rescuer&) = delete;

   private:
    Recovery* recovery_;
  };

 private:
  // A finding without a rule stands for a failure that follows from an earlier one.
  std::optional<diagnostics::Diagnostic> catch_mistake(const std::function<void()>& work);

  bool is_rescued(const Value& exception);
  std::string_view unknown_word_of(const diagnostics::Diagnostic& finding) const;
  bool follows_from_doubt(const diagnostics::Diagnostic& finding) const;
  void count_failure(const diagnostics::Diagnostic& finding);

  // The result is true if the statement might have jumped.
  bool doubt_effects(Frame& frame, ast::Expr statement, const diagnostics::Diagnostic& finding);
  void doubt_shared_collections(Frame& frame);

  Machine& machine_;
  std::function<bool()> on_finding_;

  // A local variable that is in doubt holds this.
  Pending& unknown_;

  NameSet names_in_doubt_;
  std::set<const Object*> collections_in_doubt_;
  bool has_missed_code_ = false;

  Callables callables_;
  std::vector<Rescuer::Test> rescuers_;
  bool is_value_needed_ = false;

  std::size_t failures_ = 0;
  std::map<ast::Expr, std::size_t> failures_by_statement_;
  std::int64_t steps_left_;
  bool wants_more_ = true;
};

// The mistake leaves nothing in doubt. It is thrown as a Fatal unless the machine is recovering.
void report_and_go_on(Machine& machine, diagnostics::Diagnostic finding);

// The result is false if the work has met a mistake, and the machine is recovering.
bool keep_going(Machine& machine, const auto& work) {
  if (machine.recovery != nullptr) {
    return machine.recovery->attempt(work);
  }

  work();
  return true;
}

// This is the finding for a `SecretIsRead`.
diagnostics::Diagnostic secret_is_needed(source::Location place);

}  // namespace pwc::frontend::pbc
