#include "compiler/frontend/pbc/syntax/repair.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/syntax/brackets.h"
#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/layout.h"

namespace pwc::frontend::pbc::syntax {
namespace {

using diagnostics::Diagnostic;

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

// A block whose first line is broken still has its body parsed. The stand-in for that line takes
// the same clauses and the same closer, and never runs the body.
std::string_view stand_in_for(std::string_view opener) {
  if (opener == "if" || opener == "unless") {
    return "if nil";
  }
  if (opener == "case") {
    return "case nil";
  }
  return opener == "{" ? "nil && -> {" : "nil && -> do";
}

class Repairer {
 public:
  Repairer(const Code& code, const Tokens& tokens, const Failure& failure)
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

  std::optional<Repair> find() const {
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
         {&Repairer::for_marked_lines, &Repairer::for_open_list, &Repairer::for_misplaced_clause}) {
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

 private:
  using Kind = Bracket::Kind;

  // Literals that run on.

  const Bracket* first_runaway() const {
    const auto found = std::ranges::find_if(brackets_.all, [&](const Bracket& bracket) {
      return bracket.kind == Kind::Literal
                 ? has_run_on(bracket)
                 : bracket.kind == Kind::Interpolation && is_open(bracket);
    });
    return found != brackets_.all.end() ? &*found : nullptr;
  }

  bool is_heredoc(const Bracket& literal) const { return text(literal.opener).starts_with("<<"); }

  bool is_lexers_mistake(const Bracket& bracket) const {
    return tokens_.mistake && tokens_.mistake->diagnostic.location == location(bracket.opener);
  }

  // The code in a `#{` seldom goes on past the line on which it starts.
  bool is_open(const Bracket& interpolation) const {
    const std::uint32_t end = interpolation.closer.value_or(Place{stop_}).begin;
    if (end < interpolation.opener.end || !spans_lines({interpolation.opener.end, end})) {
      return false;
    }

    const Line line = layout_.line_at(interpolation.opener.begin);
    const bool goes_on = !line.block_opener().empty() || is_one_of(line.text.back(), "{[(,");
    return !goes_on && (stop_ <= end || layout_.starts_line(end));
  }

  bool has_run_on(const Bracket& literal) const {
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

    // The quote that closes it was meant to open another string.
    const std::string_view after = std::string_view(code_.text).substr(end, 2);
    const bool is_call = after.size() == 2 && after[0] == '.' && is_name_start(after[1]);
    if (literal.closer && !after.empty() && !is_space(after[0]) && !is_one_of(after[0], ",;)]}") &&
        !is_call) {
      return true;
    }

    const Line first = layout_.line_at(literal.opener.begin);
    for (auto line = layout_.next(first); line && line->place.end < end && stop_ <= end;
         line = layout_.next(*line)) {
      if (line->leaves_statement(first.indentation)) {
        return true;
      }
    }
    return false;
  }

  Repair for_runaway(const Bracket& literal) const {
    return take_out(literal.statement, literal.opener.begin, describe_runaway(literal));
  }

  Diagnostic describe_runaway(const Bracket& literal) const {
    const Line line = layout_.line_at(literal.opener.begin);

    if (const std::size_t last = line.text.rfind("#{");
        last != line.text.npos && line.text.find('}', last) == line.text.npos) {
      const auto begin = line.place.begin + static_cast<std::uint32_t>(last);
      return syntax_error(code_, {begin, begin + 2}, "this `#{` seems to lack its `}`");
    }

    // The parser may have met something on the line that says more, such as a quote in a string.
    if (line.place.begin <= blamed_ && blamed_ < literal.opener.begin &&
        failure_.token != nullptr) {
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

  Diagnostic describe_overrun(const Bracket& literal) const {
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

  // Brackets that are not closed.

  std::string_view closer_of(const Bracket& bracket) const {
    const std::size_t pair = std::string_view("([{|").find(text(bracket.opener).back());
    return pair != std::string_view::npos ? std::string_view(")]}|").substr(pair, 1) : "end";
  }

  int indentation_of(const Bracket& bracket) const {
    return layout_.line_at(bracket.statement).indentation;
  }

  // A closer that is less indented than its opener's statement was meant for an outer one.
  bool has_stolen_closer(const Bracket& bracket) const {
    return bracket.kind != Kind::Literal && bracket.closer &&
           layout_.starts_line(bracket.closer->begin) &&
           layout_.line_at(bracket.closer->begin).indentation < indentation_of(bracket);
  }

  Diagnostic describe_open(const Bracket& bracket) const {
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
  std::optional<Repair> for_open_list() const {
    const bool is_at_line_end = failure_.token != nullptr && failure_.token->type == Pbc::NEWLINE;
    const std::uint32_t met = is_at_line_end ? (failure_.token + 1)->place.begin : stop_;

    for (auto open = brackets_.open.rbegin(); open != brackets_.open.rend(); ++open) {
      const Bracket& list = **open;
      if (list.kind == Kind::List && (!list.closer || has_stolen_closer(list))) {
        Repair repair = close_list(list);
        return repair.place.end < met ? std::optional(std::move(repair)) : std::nullopt;
      }
    }
    return std::nullopt;
  }

  Repair close_list(const Bracket& list) const {
    Repair repair = take_out(list.statement, list.opener.begin, describe_open(list));

    const bool ends_statement = repair.replacement == "nil" && !spans_lines(repair.place);
    if (ends_statement && text(repair.place).find(" #") == std::string_view::npos) {
      add_insertion(repair.mistake, repair.place.end, std::string(closer_of(list)));
    }
    return repair;
  }

  // An `else` that is less indented than the block that it is in belongs to an outer one.
  std::optional<Repair> for_misplaced_clause() const {
    const Line line = layout_.line_at(stop_);
    if (line.place.begin != stop_ || blamed_ != stop_ || !line.continues_block()) {
      return std::nullopt;
    }

    const Bracket* block = brackets_.open.empty() ? nullptr : brackets_.open.back();
    if (block != nullptr && block->kind == Kind::Block &&
        line.indentation < indentation_of(*block)) {
      return close(*block);
    }
    return Repair{reported_, stop_, line.place, "nil"};
  }

  // Blocks that are all left open end at the limit on nesting.
  std::optional<Repair> for_pile_of_blocks() const {
    for (const Bracket* block : brackets_.open) {
      if (block->kind == Kind::Block && !block->closer && first_line_after(*block)) {
        return close(*block);
      }
    }
    return std::nullopt;
  }

  // The result is the first of a block's statements that is laid out as if it came after the block.
  std::optional<Line> first_line_after(const Bracket& block) const {
    const int indentation = indentation_of(block);
    bool has_body = false;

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

  Repair close(const Bracket& bracket) const {
    if (bracket.kind != Kind::Block) {
      return close_list(bracket);
    }

    Diagnostic mistake = describe_open(bracket);
    const Line head = layout_.line_at(bracket.opener.begin);
    if (closer_of(bracket) == "end" && head.text.ends_with('{')) {
      mistake.help(
          fmt::format("`{}` takes no braces: its body ends with `end`", text(bracket.opener)));
      return take_out(bracket.statement, bracket.opener.begin, std::move(mistake));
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

  // Closers that do not fit. The one at the end of the code is empty.

  Repair for_closer(Place closer) const {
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
  std::optional<Repair> for_swallowed_end() const {
    const auto dot =
        std::ranges::adjacent_find(tokens_.list, [&](const Token& one, const Token& next) {
          return one.type == Pbc::DOT && text(next.place) == "end" &&
                 layout_.starts_line(next.place.begin);
        });
    if (dot == tokens_.list.end()) {
      return std::nullopt;
    }

    return take_out(pair_brackets(tokens_, layout_, dot->place.begin).statement, dot->place.begin,
                    syntax_error(code_, dot->place, "expected a name after `.`"));
  }

  // Closers pair with the nearest opener, so the one that is left over is often not at fault.
  const Bracket* thief_within(const Bracket& outer) const {
    const Bracket* first = nullptr;

    for (const Bracket& inner : brackets_.all) {
      const bool is_thief = inner.opener.begin > outer.opener.begin && inner.closer &&
                            text(*inner.closer) == closer_of(outer) &&
                            (has_stolen_closer(inner) || is_else_if(inner));
      if (is_thief && (first == nullptr || inner.closer->begin < first->closer->begin)) {
        first = &inner;
      }
    }
    return first;
  }

  bool is_else_if(const Bracket& bracket) const {
    return text({0, bracket.opener.end}).ends_with("else if");
  }

  Repair for_unclosed(const Bracket& left_over) const {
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

  Diagnostic describe_misfit(Place closer) const {
    const Bracket* open = brackets_.open.empty() ? nullptr : brackets_.open.back();
    return open != nullptr ? misfit(code_, closer, open->opener, closer_of(*open))
                           : misfit(code_, closer, {}, "");
  }

  // The result is the line above a body that is indented as if the closer were that line's.
  std::optional<Line> head_of(Place closer) const {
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

  bool is_in_literal(std::uint32_t offset) const {
    const auto after = std::ranges::upper_bound(literal_texts_, offset, {}, &Place::begin);
    return after != literal_texts_.begin() && offset < std::prev(after)->end;
  }

  // The result has the lines after the first of each literal that has several.
  std::vector<Place> find_literal_texts() const {
    std::vector<Place> texts;

    for (const Bracket& literal : brackets_.all) {
      if (literal.kind != Kind::Literal || !literal.closer ||
          (!is_heredoc(literal) && !spans_lines({literal.opener.begin, literal.closer->end}))) {
        continue;
      }

      const Line line = layout_.line_at(literal.opener.begin);
      if (texts.empty() || texts.back().end < line.place.end) {
        texts.push_back({line.place.end, is_heredoc(literal)
                                             ? layout_.after_heredocs(line).place.end
                                             : literal.closer->end});
      }
    }
    return texts;
  }

  // The result is the closer that the lexer took for that of the block which the line opens.
  std::optional<Place> closer_taken_for(const Line& head, Place stray) const {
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
  Repair for_stray(Place left_over) const {
    Place closer = left_over;
    std::optional<Line> head = head_of(closer);
    while (const auto earlier = head ? closer_taken_for(*head, closer) : std::nullopt) {
      closer = *earlier;
      head = head_of(closer);
    }

    if (is_one_of(text(closer).front(), ")]")) {
      return take_out(head ? head->place.begin : brackets_.statement, closer.begin,
                      describe_misfit(closer));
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
    return {std::move(mistake), closer.begin, closer, " "};
  }

  Repair for_missing_opener(const Line& head, Place closer) const {
    const std::string_view opener = text(closer) == "}" ? "{" : "do";

    Diagnostic mistake =
        syntax_error(code_, head.place, fmt::format("this line seems to lack its `{}`", opener));
    mistake.note(location(closer), fmt::format("so this `{}` has nothing to close", text(closer)));
    add_insertion(mistake, head.place.end, fmt::format(" {}", opener));

    const std::uint32_t statement = pair_brackets(tokens_, layout_, head.place.begin).statement;
    return {std::move(mistake),
            head.place.begin,
            {statement, head.place.end},
            std::string(stand_in_for(opener))};
  }

  // Statements that are taken out.

  // A merge conflict, or a comment that has no `=end`, is one mistake with all its lines.
  std::optional<Repair> for_marked_lines() const {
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

  // The result is how far the brackets reach that open on the line, and are surely closed there.
  std::uint32_t reach_of(const Line& line) const {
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
  Repair take_out(std::uint32_t statement, std::uint32_t offset, Diagnostic mistake) const {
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

  static bool goes_on(const Line& line, const Line& first, bool has_body) {
    if (line.indentation != first.indentation) {
      return line.indentation > first.indentation;
    }
    return is_one_of(line.text.front(), ")].") ||
           (has_body && (line.closes_block() || line.continues_block()));
  }

  void add_insertion(Diagnostic& mistake, std::uint32_t offset, std::string text) const {
    source::Location place = location({std::max(offset, 1U) - 1, offset});
    place.begin = place.end;
    mistake.fix({place, "", std::move(text)});
  }

  bool spans_lines(Place place) const { return text(place).find('\n') != std::string_view::npos; }

  source::Location location(Place place) const { return code_.origin(place.begin, place.end); }

  std::string_view text(Place place) const { return text_at(code_, place); }

  const Code& code_;
  const Tokens& tokens_;
  const Failure& failure_;
  const Diagnostic& reported_;
  Layout layout_;

  // What was reported is at the one offset, and the parse stopped at the other.
  std::uint32_t blamed_;
  std::uint32_t stop_;

  Brackets brackets_;

  // The tokens after this literal are not what the author meant.
  const Bracket* runaway_;

  std::vector<Place> literal_texts_ = find_literal_texts();
};

}  // namespace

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
