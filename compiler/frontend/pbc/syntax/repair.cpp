#include "compiler/frontend/pbc/syntax/repair.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/repairer.h"

namespace pwc::frontend::pbc::syntax {

using diagnostics::Diagnostic;

namespace {

// This is the inverse of `Code::origin`. Of text that a template repeats, the first copy is taken.
std::uint32_t offset_of(const Code& code, source::Location location) {
  std::uint32_t at_an_end = 0;

  for (const Segment& segment : code.segments) {
    const source::Location origin = segment.origin;
    if (origin.file != location.file || location.begin < origin.begin ||
        location.begin > origin.end) {
      continue;
    }

    const std::uint32_t offset =
        segment.offset + (segment.is_copy ? location.begin - origin.begin : 0);
    if (location.begin < origin.end) {
      return offset;
    }
    at_an_end = offset;
  }
  return at_an_end;
}

}  // namespace

Repairer::Repairer(const Code& code, const Tokens& tokens, const Failure& failure)
    : code_(code),
      tokens_(tokens),
      failure_(failure),
      reported_(failure.mistake.diagnostic),
      layout_(code.text),
      blamed_(offset_of(code, reported_.location)),
      stop_(failure.token != nullptr ? failure.token->place.begin
                                     : failure.mistake.closer.value_or(Place{blamed_}).begin),
      brackets_(pair_brackets(tokens, layout_, stop_)),
      runaway_(first_runaway()) {}

std::optional<Repair> Repairer::find() const {
  if (reported_.rule == &diagnostics::rules::limit) {
    return for_pile_of_blocks();
  }

  // The lexer finds that a literal is not closed only when it has read all that follows.
  const bool has_read_on =
      tokens_.mistake && tokens_.mistake->diagnostic.location == reported_.location;
  if (runaway_ != nullptr &&
      (has_read_on || runaway_->opener.begin <= layout_.line_at(stop_).place.end)) {
    return for_runaway(*runaway_);
  }
  if (failure_.mistake.closer) {
    return for_closer(*failure_.mistake.closer);
  }

  for (const auto attempt :
       {&Repairer::for_marked_lines, &Repairer::for_open_list, &Repairer::for_misplaced_clause,
        &Repairer::for_unfinished_line, &Repairer::for_cut_off_arguments}) {
    if (std::optional<Repair> repair = (this->*attempt)()) {
      return repair;
    }
  }

  // A brace on a line of its own was meant for the word above it.
  Repair repair = take_out(brackets_.statement, blamed_, reported_);
  if (const Line first = layout_.line_at(repair.place.begin); first.text == "{") {
    repair.place.begin = layout_.previous(first).value_or(first).place.begin;
  }
  return repair;
}

// A merge conflict, or a comment that has no `=end`, is one mistake with all its lines.
std::optional<Repair> Repairer::for_marked_lines() const {
  const Line first = layout_.line_at(stop_);
  const bool is_conflict = first.text.starts_with("<<<<<<<");
  if (!is_conflict && !first.text.starts_with("=begin")) {
    return std::nullopt;
  }

  const std::size_t last = is_conflict ? code_.text.find("\n>>>>>>>", stop_) : std::string::npos;
  const auto end = static_cast<std::uint32_t>(
      last != std::string::npos ? layout_.line_at(last + 1).place.end : code_.text.size());
  return Repair{reported_, stop_, {first.place.begin, end}, "nil"};
}

// An operator at the end of a line takes the first word of the next statement for its operand.
std::optional<Repair> Repairer::for_unfinished_line() const {
  if (failure_.token == nullptr || failure_.token < tokens_.list.data() + 2) {
    return std::nullopt;
  }

  const Token& word = *(failure_.token - 1);
  const Token& sign = *(failure_.token - 2);
  const Line first = layout_.line_at(brackets_.statement);
  const bool is_continuation =
      layout_.line_at(stop_).indentation > first.indentation && first.block_opener().empty();

  if (word.type != Pbc::IDENTIFIER || !layout_.starts_line(word.place.begin) || is_continuation ||
      (sign.type != Pbc::BINARY && sign.type != Pbc::LABEL && sign.type != Pbc::ARROW)) {
    return std::nullopt;
  }
  return take_out(brackets_.statement, sign.place.begin,
                  syntax_error(code_, sign.place,
                               fmt::format("expected a value after `{}`", text(sign.place))));
}

// Without a comma at the end of a line, the pairs that are indented below it are a statement.
std::optional<Repair> Repairer::for_cut_off_arguments() const {
  if (failure_.token == nullptr ||
      (failure_.token->type != Pbc::ARROW && failure_.token->type != Pbc::LABEL)) {
    return std::nullopt;
  }

  const Line first = layout_.line_at(brackets_.statement);
  const std::optional<Line> above = layout_.previous(first);
  const std::uint32_t statement = above ? statement_at(above->place.begin) : 0;
  const bool is_sibling =
      above && (brackets_.open.empty() || brackets_.open.back()->opener.begin < statement);

  if (!is_sibling || above->continues_block() ||
      layout_.line_at(statement).indentation >= first.indentation) {
    return std::nullopt;
  }

  const std::uint32_t end = above->place.end;
  Diagnostic mistake = syntax_error(code_, {end, end}, "a comma is missing here");
  add_insertion(mistake, end, ",");
  return take_out(statement, end, std::move(mistake));
}

std::uint32_t Repairer::statement_at(std::uint32_t offset) const {
  return pair_brackets(tokens_, layout_, offset).statement;
}

// The result is how far the brackets reach that open on the line, and are surely closed there.
std::uint32_t Repairer::reach_of(const Line& line) const {
  const std::uint32_t trusted = runaway_ != nullptr ? runaway_->opener.begin : UINT32_MAX;
  const auto opener_of = [](const Bracket& bracket) { return bracket.opener.begin; };
  std::uint32_t reach = 0;

  for (auto bracket = std::ranges::lower_bound(brackets_.all, line.place.begin, {}, opener_of);
       bracket != brackets_.all.end() && bracket->opener.begin < line.place.end; ++bracket) {
    if (bracket->kind != Kind::Block && bracket->closer && bracket->closer->begin < trusted &&
        bracket->opener.begin < trusted && !has_stolen_closer(*bracket)) {
      reach = std::max(reach, bracket->closer->end);
    }
  }
  return reach;
}

// The statement is taken out as far as its indentation goes, and at least to the mistake.
Repair Repairer::take_out(std::uint32_t statement, std::uint32_t offset, Diagnostic mistake) const {
  const Line first = layout_.line_at(std::min(statement, offset));
  Repair repair{std::move(mistake), offset, first.place, "nil"};
  std::uint32_t reach = offset;
  bool has_body = false;

  for (std::optional<Line> line = first; line;) {
    const Line last = layout_.after_heredocs(*line);
    repair.place.end = last.place.end;
    reach = std::max(reach, reach_of(*line));

    const bool may_be_head = line->indentation <= first.indentation && reach <= last.place.end;
    if (may_be_head && first.continues_block()) {
      repair.replacement = fmt::format("{} nil", first.first_word());
      break;
    }
    if (const std::string_view opener = line->block_opener(); may_be_head && !opener.empty()) {
      repair.replacement = stand_in_for(opener);
      break;
    }

    line = layout_.next(last);
    if (line && line->place.begin > reach && !goes_on(*line, first, has_body)) {
      break;
    }
    has_body = has_body || (line && line->indentation > first.indentation);
  }
  return repair;
}

bool Repairer::goes_on(const Line& line, const Line& first, bool has_body) {
  if (line.indentation != first.indentation) {
    return line.indentation > first.indentation;
  }
  return is_one_of(line.text.front(), ")].") ||
         (has_body && (line.closes_block() || line.continues_block()));
}

void Repairer::add_insertion(Diagnostic& mistake, std::uint32_t offset, std::string text) const {
  source::Location place = location({std::max(offset, 1U) - 1, offset});
  place.begin = place.end;
  mistake.fix({place, "", std::move(text)});
}

// A block whose first line is broken still has its body parsed. The stand-in for that line takes
// the same clauses and the same closer, and never runs the body.
std::string_view Repairer::stand_in_for(std::string_view opener) {
  if (opener == "if" || opener == "unless") {
    return "if nil";
  }
  if (opener == "case") {
    return "case nil";
  }
  return opener == "{" ? "nil && -> {" : "nil && -> do";
}

std::optional<Repair> find_repair(const Code& code, const Tokens& tokens, const Failure& failure) {
  return Repairer(code, tokens, failure).find();
}

void apply_repair(const Repair& repair, Code& code) {
  const Place place = repair.place;
  const auto size = static_cast<std::uint32_t>(repair.replacement.size());
  const Segment stand_in{place.begin, code.origin(place.begin, place.end), false};

  Segment rest =
      *std::prev(std::ranges::upper_bound(code.segments, place.end, {}, &Segment::offset));
  rest.origin.begin = code.origin(place.end, place.end).begin;
  rest.offset = place.end;

  std::vector<Segment> segments;
  std::vector<Segment> later{rest};
  for (const Segment& segment : code.segments) {
    if (segment.offset < place.begin) {
      segments.push_back(segment);
    } else if (segment.offset > place.end) {
      later.push_back(segment);
    }
  }

  if (!segments.empty() && segments.back().is_copy) {
    segments.back().origin.end =
        segments.back().origin.begin + place.begin - segments.back().offset;
  }
  segments.push_back(stand_in);
  for (Segment segment : later) {
    segment.offset = segment.offset - place.end + place.begin + size;
    segments.push_back(segment);
  }

  code.segments = std::move(segments);
  code.text.replace(place.begin, place.end - place.begin, repair.replacement);
}

}  // namespace pwc::frontend::pbc::syntax
