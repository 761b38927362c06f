// This part of the repairer finds the strings and heredocs that lack their ends.

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/repairer.h"

namespace pwc::frontend::pbc::syntax {

using diagnostics::Diagnostic;

const Bracket* Repairer::first_runaway() const {
  const auto found = std::ranges::find_if(brackets_.all, [&](const Bracket& bracket) {
    return bracket.kind == Kind::Literal ? has_run_on(bracket)
                                         : bracket.kind == Kind::Interpolation && is_open(bracket);
  });
  return found != brackets_.all.end() ? &*found : nullptr;
}

bool Repairer::is_heredoc(const Bracket& literal) const {
  return text(literal.opener).starts_with("<<");
}

bool Repairer::is_lexers_mistake(const Bracket& bracket) const {
  return tokens_.mistake && tokens_.mistake->diagnostic.location == location(bracket.opener);
}

// The code in a `#{` seldom goes on past the line on which it starts.
bool Repairer::is_open(const Bracket& interpolation) const {
  const std::uint32_t end = interpolation.closer.value_or(Place{stop_}).begin;
  if (end < interpolation.opener.end || !spans_lines({interpolation.opener.end, end})) {
    return false;
  }

  const Line line = layout_.line_at(interpolation.opener.begin);
  const bool goes_on = !line.block_opener().empty() || is_one_of(line.text.back(), "{[(,");
  return !goes_on && (stop_ <= end || layout_.starts_line(end));
}

bool Repairer::has_run_on(const Bracket& literal) const {
  if (is_heredoc(literal)) {
    return layout_.is_unterminated(literal.opener.begin);
  }
  if (is_lexers_mistake(literal)) {
    return true;
  }

  const std::uint32_t end = literal.closer ? literal.closer->end : stop_;
  if (end < literal.opener.begin || !spans_lines({literal.opener.begin, end})) {
    return false;
  }

  // Its quote was meant to close a string that lacks the first one.
  if (literal.opener.begin > 0 && is_name_part(code_.text[literal.opener.begin - 1])) {
    return true;
  }

  // The quote that closes it was meant to open another string.
  const std::string_view after = std::string_view(code_.text).substr(end, 2);
  const bool is_call = after.size() == 2 && after[0] == '.' && is_name_start(after[1]);
  if (literal.closer && !after.empty() && !is_space(after[0]) && !is_one_of(after[0], ",;)]}") &&
      !is_call) {
    return true;
  }

  // The string after it stands side by side with it, and is never closed.
  if (!literal.closer && failure_.token == nullptr && is_one_of(code_.text[stop_], "'\"")) {
    return true;
  }

  // A text may well have a `}` or a `do` of its own, so those count only if the parse stops in it.
  const Line first = layout_.line_at(literal.opener.begin);
  for (auto line = layout_.next(first); line && line->place.end < end; line = layout_.next(*line)) {
    if (line->leaves_statement(first.indentation) &&
        (stop_ <= end || is_among(line->first_word(), {"end", "sh", "job_group"}))) {
      return true;
    }
  }
  return false;
}

Repair Repairer::for_runaway(const Bracket& literal) const {
  return take_out(literal.statement, literal.opener.begin, describe_runaway(literal));
}

Diagnostic Repairer::describe_runaway(const Bracket& literal) const {
  const Line line = layout_.line_at(literal.opener.begin);

  if (const std::size_t last = line.text.rfind("#{");
      last != line.text.npos && line.text.find('}', last) == line.text.npos) {
    const auto begin = line.place.begin + static_cast<std::uint32_t>(last);
    return syntax_error(code_, {begin, begin + 2}, "this `#{` seems to lack its `}`");
  }

  // The parser may have met something on the line that says more, such as a quote in a string.
  if (line.place.begin <= blamed_ && blamed_ < literal.opener.begin && failure_.token != nullptr) {
    return reported_;
  }

  Diagnostic mistake =
      is_lexers_mistake(literal) ? tokens_.mistake->diagnostic : describe_overrun(literal);
  if (const char quote = text(literal.opener).front(); is_one_of(quote, "'\"")) {
    const std::string_view before = text({line.place.begin, literal.opener.begin});
    const std::string_view ends = before.find_first_of("[(") != before.npos ? "])," : "";
    const auto size = static_cast<std::uint32_t>(line.text.find_last_not_of(ends) + 1);

    add_insertion(mistake, line.place.begin + size, std::string(1, quote));
  }
  return mistake;
}

Diagnostic Repairer::describe_overrun(const Bracket& literal) const {
  if (literal.kind == Kind::Interpolation) {
    return never_closed(code_, literal.opener, "}");
  }
  if (is_heredoc(literal)) {
    return syntax_error(code_, literal.opener, "this heredoc is never closed",
                        "end it with a line that is just its name");
  }

  const Place quote{literal.opener.begin, literal.opener.begin + 1};
  Diagnostic mistake = syntax_error(code_, quote, "this string seems to lack its closing quote");
  if (literal.closer) {
    mistake.note(location({literal.closer->end - 1, literal.closer->end}),
                 "it runs on to this quote");
  }
  return mistake;
}

}  // namespace pwc::frontend::pbc::syntax
