// The repairer finds a failure's cause from the brackets and the indentation around it.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/frontend/pbc/syntax/brackets.h"
#include "compiler/frontend/pbc/syntax/layout.h"
#include "compiler/frontend/pbc/syntax/repair.h"

namespace pwc::frontend::pbc::syntax {

class Repairer {
 public:
  Repairer(const Code& code, const Tokens& tokens, const Failure& failure);

  std::optional<Repair> find() const;

 private:
  using Kind = Bracket::Kind;

  // repair.cpp: statements that are taken out.
  std::optional<Repair> for_marked_lines() const;
  std::optional<Repair> for_unfinished_line() const;
  std::optional<Repair> for_cut_off_arguments() const;
  std::uint32_t statement_at(std::uint32_t offset) const;
  std::uint32_t reach_of(const Line& line) const;
  Repair take_out(std::uint32_t statement, std::uint32_t offset,
                  diagnostics::Diagnostic mistake) const;
  static bool goes_on(const Line& line, const Line& first, bool has_body);
  void add_insertion(diagnostics::Diagnostic& mistake, std::uint32_t offset,
                     std::string text) const;
  static std::string_view stand_in_for(std::string_view opener);

  // repair_literals.cpp: strings and heredocs that run on.
  const Bracket* first_runaway() const;
  bool is_heredoc(const Bracket& literal) const;
  bool is_lexers_mistake(const Bracket& bracket) const;
  bool is_open(const Bracket& interpolation) const;
  bool has_run_on(const Bracket& literal) const;
  Repair for_runaway(const Bracket& literal) const;
  diagnostics::Diagnostic describe_runaway(const Bracket& literal) const;
  diagnostics::Diagnostic describe_overrun(const Bracket& literal) const;

  // repair_openers.cpp: lists and blocks that are not closed.
  std::string_view closer_of(const Bracket& bracket) const;
  int indentation_of(const Bracket& bracket) const;
  bool has_stolen_closer(const Bracket& bracket) const;
  diagnostics::Diagnostic describe_open(const Bracket& bracket) const;
  std::optional<Repair> for_open_list() const;
  Repair take_out_open(const Bracket& bracket) const;
  std::optional<Repair> for_misplaced_clause() const;
  std::optional<Repair> for_pile_of_blocks() const;
  bool has_code_after_opener(const Bracket& block) const;
  std::optional<Line> first_line_after(const Bracket& block) const;
  Repair close(const Bracket& bracket) const;

  // repair_closers.cpp: closers that do not fit. The one at the end of the code is empty.
  Repair for_closer(Place closer) const;
  std::optional<Repair> for_swallowed_end() const;
  const Bracket* thief_within(const Bracket& outer) const;
  bool is_else_if(const Bracket& bracket) const;
  Repair for_unclosed(const Bracket& left_over) const;
  diagnostics::Diagnostic describe_misfit(Place closer) const;
  std::optional<Line> head_of(Place closer) const;
  bool is_in_literal(std::uint32_t offset) const;
  std::vector<Place> find_literal_texts() const;
  std::optional<Place> closer_taken_for(const Line& head, Place stray) const;
  Repair for_stray(Place left_over) const;
  Repair for_missing_opener(const Line& head, Place closer) const;

  bool spans_lines(Place place) const { return text(place).find('\n') != std::string_view::npos; }

  source::Location location(Place place) const { return code_.origin(place.begin, place.end); }

  std::string_view text(Place place) const { return text_at(code_, place); }

  const Code& code_;
  const Tokens& tokens_;
  const Failure& failure_;
  const diagnostics::Diagnostic& reported_;
  Layout layout_;

  // What was reported is at the one offset, and the parse stopped at the other.
  std::uint32_t blamed_;
  std::uint32_t stop_;

  Brackets brackets_;

  // The tokens after this literal are not what the author meant.
  const Bracket* runaway_;

  std::vector<Place> literal_texts_ = find_literal_texts();
};

}  // namespace pwc::frontend::pbc::syntax
