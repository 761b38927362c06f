// This part of the repairer finds out why a closer does not fit.

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/repairer.h"

namespace pwc::frontend::pbc::syntax {

using diagnostics::Diagnostic;

Repair Repairer::for_closer(Place closer) const {
  if (std::optional<Repair> repair = for_swallowed_end()) {
    return *repair;
  }
  if (brackets_.open.empty()) {
    return for_stray(closer);
  }

  const Bracket& innermost = *brackets_.open.back();
  const bool is_at_end = closer.begin == closer.end;
  if (innermost.kind != Kind::Block) {
    const bool is_left = is_lexers_mistake(innermost) ||
                         layout_.line_at(closer.begin).indentation < indentation_of(innermost);
    return is_left && innermost.kind == Kind::List
               ? for_unclosed(innermost)
               : take_out(innermost.statement, blamed_, reported_);
  }
  if (is_at_end) {
    return for_unclosed(innermost);
  }

  const Line line = layout_.line_at(closer.begin);
  const int drift = line.indentation - indentation_of(innermost);
  if (line.place.begin != closer.begin || drift > 0 || !line.closes_block()) {
    return for_stray(closer);
  }
  if (drift < 0 || thief_within(innermost) != nullptr) {
    return for_unclosed(innermost);
  }

  Diagnostic mistake = describe_misfit(closer);
  mistake.fix(std::string(text(closer)), std::string(closer_of(innermost)));
  return {std::move(mistake), closer.begin, closer, std::string(closer_of(innermost))};
}

// A dot at the end of a line makes a method's name of an `end` on the next.
std::optional<Repair> Repairer::for_swallowed_end() const {
  const auto dot =
      std::ranges::adjacent_find(tokens_.list, [&](const Token& one, const Token& next) {
        return one.type == Pbc::DOT && text(next.place) == "end" &&
               layout_.starts_line(next.place.begin);
      });
  if (dot == tokens_.list.end()) {
    return std::nullopt;
  }

  return take_out(statement_at(dot->place.begin), dot->place.begin,
                  syntax_error(code_, dot->place, "expected a name after `.`"));
}

// Closers pair with the nearest opener, so the one that is left over is often not at fault.
const Bracket* Repairer::thief_within(const Bracket& outer) const {
  const Bracket* first = nullptr;

  for (const Bracket& inner : brackets_.all) {
    if (inner.opener.begin <= outer.opener.begin || !inner.closer) {
      continue;
    }

    const bool is_thief = text(*inner.closer) == closer_of(outer)
                              ? has_stolen_closer(inner) || is_else_if(inner)
                              : has_stolen_closer(inner) && first_line_after(inner);
    if (is_thief && (first == nullptr || inner.closer->begin < first->closer->begin)) {
      first = &inner;
    }
  }
  return first;
}

bool Repairer::is_else_if(const Bracket& bracket) const {
  return text({0, bracket.opener.end}).ends_with("else if");
}

Repair Repairer::for_unclosed(const Bracket& left_over) const {
  const Bracket* thief = thief_within(left_over);
  if (thief == nullptr || !is_else_if(*thief)) {
    return close(thief != nullptr ? *thief : left_over);
  }

  constexpr std::string_view words = "else if";
  const Place place{thief->opener.end - static_cast<std::uint32_t>(words.size()),
                    thief->opener.end};

  Diagnostic mistake = syntax_error(code_, place, "`else if` needs an `end` of its own",
                                    "write `elsif`, which needs none");
  mistake.fix(std::string(words), "elsif");
  return {std::move(mistake), place.begin, place, "elsif"};
}

Diagnostic Repairer::describe_misfit(Place closer) const {
  const Bracket* open = brackets_.open.empty() ? nullptr : brackets_.open.back();
  return open != nullptr ? misfit(code_, closer, open->opener, closer_of(*open))
                         : misfit(code_, closer, {}, "");
}

// The result is the line above a body that is indented as if the closer were that line's.
std::optional<Line> Repairer::head_of(Place closer) const {
  const Line line = layout_.line_at(closer.begin);
  if (line.place.begin != closer.begin) {
    return std::nullopt;
  }

  bool has_body = false;
  for (auto above = layout_.previous(line); above; above = layout_.previous(*above)) {
    if (above->indentation > line.indentation || above->continues_block() ||
        is_in_literal(above->place.begin)) {
      has_body = true;
    } else {
      return has_body && above->indentation == line.indentation ? above : std::nullopt;
    }
  }
  return std::nullopt;
}

bool Repairer::is_in_literal(std::uint32_t offset) const {
  const auto after = std::ranges::upper_bound(literal_texts_, offset, {}, &Place::begin);
  return after != literal_texts_.begin() && offset < std::prev(after)->end;
}

// The result has the lines after the first of each literal that has several.
std::vector<Place> Repairer::find_literal_texts() const {
  std::vector<Place> texts;

  for (const Bracket& literal : brackets_.all) {
    if (literal.kind != Kind::Literal || !literal.closer ||
        (!is_heredoc(literal) && !spans_lines({literal.opener.begin, literal.closer->end}))) {
      continue;
    }

    const Line line = layout_.line_at(literal.opener.begin);
    if (texts.empty() || texts.back().end < line.place.end) {
      texts.push_back({line.place.end, is_heredoc(literal) ? layout_.after_heredocs(line).place.end
                                                           : literal.closer->end});
    }
  }
  return texts;
}

// The result is the closer that the lexer took for that of the block which the line opens.
std::optional<Place> Repairer::closer_taken_for(const Line& head, Place stray) const {
  const auto opens_here = [&](const Bracket& block) {
    return block.kind == Kind::Block && block.closer && block.closer->begin < stray.begin &&
           text(*block.closer) == text(stray) && head.place.begin <= block.opener.begin &&
           block.opener.begin < head.place.end && (block.closer->end >= head.place.end);
  };
  const auto block = std::ranges::find_if(brackets_.all, opens_here);
  return block != brackets_.all.end() ? block->closer : std::nullopt;
}

// A closer that is one too many closes its block early, and each outer closer then closes the
// block around its own. So the last is left over, and the indentation leads back to the first.
Repair Repairer::for_stray(Place left_over) const {
  Place closer = left_over;
  std::optional<Line> head = head_of(closer);
  while (const auto earlier = head ? closer_taken_for(*head, closer) : std::nullopt) {
    closer = *earlier;
    head = head_of(closer);
  }

  if (head) {
    return for_missing_opener(*head, closer);
  }

  Diagnostic mistake = describe_misfit(closer);
  if (closer.begin != left_over.begin) {
    mistake = syntax_error(
        code_, closer,
        fmt::format("going by the indentation, this `{}` is one too many", text(closer)));
    mistake.note(location(left_over), "so this one has nothing to close");
  }
  mistake.fix(std::string(text(closer)), "");

  // Within a line it is as likely the opener that is missing, so what stands before has no meaning.
  const bool ends_own_block =
      closer.begin != left_over.begin && layout_.line_at(closer.begin).text.ends_with("{}");
  if (!layout_.starts_line(closer.begin) && !ends_own_block) {
    return take_out(statement_at(closer.begin), closer.begin, std::move(mistake));
  }
  return {std::move(mistake), closer.begin, closer, " "};
}

Repair Repairer::for_missing_opener(const Line& head, Place closer) const {
  const std::size_t pair = std::string_view(")]}").find(text(closer));
  const std::string_view opener =
      pair != std::string_view::npos ? std::string_view("([{").substr(pair, 1) : "do";

  Diagnostic mistake =
      syntax_error(code_, head.place, fmt::format("this line seems to lack its `{}`", opener));
  mistake.note(location(closer), fmt::format("so this `{}` has nothing to close", text(closer)));
  add_insertion(mistake, head.place.end, fmt::format(" {}", opener));

  const std::uint32_t statement = statement_at(head.place.begin);
  if (is_among(opener, {"(", "["})) {
    Repair repair = take_out(statement, closer.begin, std::move(mistake));
    repair.offset = head.place.begin;
    return repair;
  }
  return {std::move(mistake),
          head.place.begin,
          {statement, head.place.end},
          std::string(stand_in_for(opener))};
}

}  // namespace pwc::frontend::pbc::syntax
