#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "compiler/frontend/pbc/calendar/calendar.h"
#include "compiler/frontend/pbc/dsl/dsl.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/variants.h"

namespace pwc::frontend::pbc {

// A file is evaluated again and again, each time for a day that no evaluation has covered yet.
class FileCompiler {
 public:
  // `day` is the variable `RunDay`, or a constant for plain evaluation.
  FileCompiler(Session& session, const ast::Tree& tree, const Calendar& calendar,
               const time::DaySet& days, ir::Number day)
      : session_(session), tree_(tree), calendar_(calendar), days_(days), day_(day) {}

  // The file's jobs are added to the program. If it has mistakes, the program gets what is known of
  // them, and is marked as incomplete.
  void compile();

  // This is for a file whose calendar has a mistake. Its other mistakes are reported too.
  void check();

 private:
  // The result is false if some jobs may be missing on some days.
  bool find_variants(std::vector<Variants>& by_time);
  bool cover_days(std::int32_t time_of_day, Variants& variants);
  std::optional<std::vector<Template>> evaluate(Machine& machine, std::int32_t time_of_day);
  bool report_findings(Machine& machine, std::int32_t time_of_day);
  void report(diagnostics::Diagnostic finding);
  void report_printed(Machine& machine);
  void report_too_long(source::Location place);
  void report_too_many();
  void report_too_much(source::Location place, std::string message);
  void add_jobs(Variants& variants, std::size_t time_index);

  Session& session_;
  const ast::Tree& tree_;
  const Calendar& calendar_;
  const time::DaySet& days_;
  ir::Number day_;

  bool unrolls_spans_ = false;
  std::size_t template_count_ = 0;

  // Once a mistake has shown, each evaluation goes on after the mistakes that it meets.
  bool recovers_ = false;
  bool is_over_limit_ = false;
  std::size_t recoveries_ = 0;
  std::size_t failures_ = 0;
  std::size_t errors_ = 0;

  // A name that is not set or defined has one finding, by its message, however many places use it.
  std::map<std::string, diagnostics::Diagnostic*> missing_names_;

  // Each guard has a count of the evaluations in which it was the narrowest.
  std::map<source::Location, int> splits_;

  std::set<std::pair<const diagnostics::Rule*, source::Location>> reported_;
  std::set<std::string> printed_;
};

}  // namespace pwc::frontend::pbc
