// This part of the repairer closes the lists and blocks that are left open.

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/repairer.h"

namespace pwc::frontend::pbc::syntax {

using diagnostics::Diagnostic;

std::string_view Repairer::closer_of(const Bracket& bracket) const {
  const std::size_t pair = std::string_view("([{|").find(text(bracket.opener).back());
  return pair != std::string_view::npos ? std::string_view(")]}|").substr(pair, 1) : "end";
}

int Repairer::indentation_of(const Bracket& bracket) const {
  return layout_.line_at(bracket.statement).indentation;
}

// A closer that is less indented than its opener's statement was meant for an outer one.
bool Repairer::has_stolen_closer(const Bracket& bracket) const {
  return bracket.kind != Kind::Literal && bracket.closer &&
         layout_.starts_line(bracket.closer->begin) &&
         layout_.line_at(bracket.closer->begin).indentation < indentation_of(bracket);
}

Diagnostic Repairer::describe_open(const Bracket& bracket) const {
  if (is_lexers_mistake(bracket)) {
    return tokens_.mistake->diagnostic;
  }

  Diagnostic mistake = never_closed(code_, bracket.opener, closer_of(bracket));
  if (bracket.closer) {
    mistake.note(
        location(*bracket.closer),
        fmt::format("going by the indentation, this `{}` is not its own", text(*bracket.closer)));
  }
  return mistake;
}

// What follows a list that lacks its closer rarely makes sense inside it.
std::optional<Repair> Repairer::for_open_list() const {
  const bool is_at_line_end = failure_.token != nullptr && failure_.token->type == Pbc::NEWLINE;
  const std::uint32_t met = is_at_line_end ? (failure_.token + 1)->place.begin : stop_;

  for (auto open = brackets_.open.rbegin(); open != brackets_.open.rend(); ++open) {
    const Bracket& list = **open;
    if (list.kind == Kind::List && (!list.closer || has_stolen_closer(list))) {
      Repair repair = take_out_open(list);
      return repair.place.end < met ? std::optional(std::move(repair)) : std::nullopt;
    }
  }
  return std::nullopt;
}

Repair Repairer::take_out_open(const Bracket& bracket) const {
  Repair repair = take_out(bracket.statement, bracket.opener.begin, describe_open(bracket));

  const bool ends_statement = repair.replacement == "nil" && !spans_lines(repair.place);
  if (ends_statement && text(repair.place).find(" #") == std::string_view::npos) {
    add_insertion(repair.mistake, repair.place.end,
                  fmt::format("{}{}", bracket.kind == Kind::Block ? " " : "", closer_of(bracket)));
  }
  return repair;
}

// An `else` that is less indented than the block that it is in belongs to an outer one.
std::optional<Repair> Repairer::for_misplaced_clause() const {
  const Line line = layout_.line_at(stop_);
  if (line.place.begin != stop_ || blamed_ != stop_ || !line.continues_block()) {
    return std::nullopt;
  }

  const Bracket* block = brackets_.open.empty() ? nullptr : brackets_.open.back();
  if (block != nullptr && block->kind == Kind::Block && line.indentation < indentation_of(*block)) {
    return close(*block);
  }
  return Repair{reported_, stop_, line.place, "nil"};
}

// Blocks that are all left open end at the limit on nesting.
std::optional<Repair> Repairer::for_pile_of_blocks() const {
  for (const Bracket* block : brackets_.open) {
    if (block->kind == Kind::Block && !block->closer && first_line_after(*block)) {
      return close(*block);
    }
  }
  return std::nullopt;
}

bool Repairer::has_code_after_opener(const Bracket& block) const {
  return text(block.opener) == "{" && layout_.line_at(block.opener.begin).block_opener() != "{";
}

// The result is the first of a block's statements that is laid out as if it came after the block.
std::optional<Line> Repairer::first_line_after(const Bracket& block) const {
  const int indentation = indentation_of(block);
  bool has_body = has_code_after_opener(block);

  for (const std::uint32_t statement : block.inner_statements) {
    const Line line = layout_.line_at(statement);
    has_body = has_body || line.indentation > indentation;

    const bool is_level = line.indentation == indentation && !line.continues_block();
    if (line.indentation < indentation ||
        (is_level && (has_body || line.leaves_statement(indentation)))) {
      return line;
    }
  }
  return std::nullopt;
}

Repair Repairer::close(const Bracket& bracket) const {
  if (bracket.kind != Kind::Block) {
    return take_out_open(bracket);
  }

  Diagnostic mistake = describe_open(bracket);
  const Line head = layout_.line_at(bracket.opener.begin);
  if (closer_of(bracket) == "end" && head.text.ends_with('{')) {
    mistake.help(
        fmt::format("`{}` takes no braces: its body ends with `end`", text(bracket.opener)));
    return take_out(bracket.statement, bracket.opener.begin, std::move(mistake));
  }

  // Where a block of one line was to end, within that line, is anyone's guess.
  if (has_code_after_opener(bracket)) {
    return take_out_open(bracket);
  }

  const std::optional<Line> after = first_line_after(bracket);
  const std::uint32_t end =
      after ? after->place.begin : bracket.closer.value_or(Place{stop_}).begin;

  const bool starts_line = layout_.starts_line(end);
  const Line line = layout_.line_at(end);
  const std::string_view margin = layout_.margin_before(bracket.statement);
  const std::string closer = fmt::format("\n{}{}", margin, closer_of(bracket));
  add_insertion(mistake, (starts_line ? layout_.previous(line).value_or(head) : line).place.end,
                closer);

  // The block may be only half written, which a `nil` stands for. An `if` may also lack a branch.
  const bool branches = is_among(text(bracket.opener), {"if", "unless", "case"});
  const std::string rest = fmt::format("\n{}nil", margin);
  return {std::move(mistake),
          bracket.opener.begin,
          {end, end},
          fmt::format("{}{}\n{}", branches ? closer : rest, branches ? rest : closer,
                      starts_line ? layout_.margin_before(end) : "")};
}

}  // namespace pwc::frontend::pbc::syntax
