#include "compiler/frontend/pbc/dsl/late_interpolation.h"

#include <algorithm>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/interpreter/generated_code.h"
#include "compiler/frontend/pbc/interpreter/run.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/ruby/unset.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::string_view opener = "#{";
constexpr std::size_t most_closers_tried = 16;

bool hides_opener(Machine& machine, const plan::Piece& hole);

bool may_hold_opener(Machine& machine, plan::TextId id) {
  const ir::Text text = machine.texts().load(id);
  machine.spend(1);

  const auto hides_one = [&](const auto& hole) { return hides_opener(machine, hole.piece); };
  return text.literals().find(opener) != std::string::npos ||
         std::ranges::any_of(text.holes(), hides_one);
}

bool hides_opener(Machine& machine, const plan::Piece& hole) {
  const plan::Expressions& expressions = machine.algebra().expressions();

  if (const auto* choice = std::get_if<plan::Choice>(&hole)) {
    return std::ranges::any_of(expressions.options[choice->options], [&](plan::TextId option) {
      return may_hold_opener(machine, option);
    });
  }

  const auto* join = std::get_if<plan::Joined>(&hole);
  return join != nullptr &&
         (may_hold_opener(machine, join->item) ||
          expressions.strings[join->separator].find(opener) != std::string::npos);
}

// The result is the same text, with every `#{` in its literal part.
ir::Text with_openers_shown(Machine& machine, const ir::Text& text) {
  ir::Text shown;
  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    shown.append_literal(text.literal_before(index));

    const plan::Piece& hole = text.holes()[index].piece;
    if (hides_opener(machine, hole)) {
      shown.append(with_openers_shown(machine, open_hole(machine.witness(), hole)));
    } else {
      shown.append_hole(hole);
    }
  }
  return shown.append_literal(text.literal_before(text.holes().size()));
}

std::size_t find_opener(const ir::Text& text, std::size_t from) {
  std::size_t position = text.literals().find(opener, from);

  const auto is_split = [&](const ir::Text::Hole& hole) { return hole.position == position + 1; };
  while (position != std::string::npos && std::ranges::any_of(text.holes(), is_split)) {
    position = text.literals().find(opener, position + 1);
  }
  return position;
}

// The braces that could close code which starts at `begin` are listed likeliest first. The one that
// balances leads, and the others follow, since a brace may stand in a string.
std::vector<std::size_t> closers(ir::Literals literal, std::size_t begin) {
  std::vector<std::size_t> found;
  bool is_balanced = false;
  int depth = 0;

  for (std::size_t position = begin; position < literal.size(); ++position) {
    if (literal[position] == '{') {
      ++depth;
    } else if (literal[position] == '}' && depth-- == 0 && !is_balanced) {
      found.insert(found.begin(), position);
      is_balanced = true;
    } else if (literal[position] == '}' && found.size() < most_closers_tried) {
      found.push_back(position);
    } else if (is_balanced && found.size() >= most_closers_tried) {
      break;
    }
  }
  return found;
}

// `needle` may be written in the string's literal, or in a heredoc after it.
std::optional<source::Location> find_in_source(Machine& machine, source::Location origin,
                                               const std::string& needle) {
  if (!origin.has_place()) {
    return std::nullopt;
  }

  const std::string& file = machine.session().context.files[origin.file].text;
  const bool is_heredoc = std::string_view(file).substr(origin.begin).starts_with("<<");
  const std::string_view scope =
      std::string_view(file).substr(0, is_heredoc ? file.size() : origin.end);

  const std::size_t position = scope.find(needle, origin.begin);
  if (position == std::string_view::npos) {
    return std::nullopt;
  }
  return source::Location{origin.file, static_cast<std::uint32_t>(position),
                          static_cast<std::uint32_t>(position + needle.size())};
}

GeneratedCode code_for(Machine& machine, ir::Text text, source::Location origin) {
  GeneratedCode code;

  const std::optional<source::Location> written =
      text.is_constant() ? find_in_source(machine, origin, "#{" + *text.constant() + "}")
                         : std::nullopt;
  if (written) {
    code.copy(*text.constant(), {written->file, written->begin + 2, written->end - 1});
  } else {
    code.insert(std::move(text), origin);
  }
  return code;
}

struct Interpolation {
  GeneratedCode code;
  std::size_t end = 0;
};

Interpolation parse_interpolation(Machine& machine, const ir::Text& text, std::size_t begin,
                                  source::Location origin) {
  machine.spend(std::ssize(text.literals()) / Budget::units_per_step);
  std::optional<diagnostics::Diagnostic> first_mistake;

  for (const std::size_t closer : closers(text.literals(), begin)) {
    GeneratedCode code = code_for(machine, text.slice(begin, closer), origin);

    std::optional<diagnostics::Diagnostic> mistake = code.parse(machine);
    if (!mistake) {
      return {std::move(code), closer + 1};
    }
    if (!first_mistake) {
      first_mistake = std::move(mistake);
    }
  }

  if (!first_mistake) {
    first_mistake = machine.finding(diagnostics::rules::syntax, origin,
                                    "a `#{` in this string is never closed");
    first_mistake->notes.clear();
  }
  first_mistake->help("`#{...}` is evaluated when the job is built, even in single quotes");
  fail_to_parse(machine, *first_mistake);
}

Value interpolate_late_string(Machine& machine, TargetTimeHolder& job, String& string) {
  const auto hides_one = [&](const auto& hole) { return hides_opener(machine, hole.piece); };
  if (string.text.literals().find(opener) == std::string::npos &&
      std::ranges::none_of(string.text.holes(), hides_one)) {
    return string;
  }

  const ir::Text text = with_openers_shown(machine, string.text);
  ir::Text result;
  std::size_t done = 0;

  for (std::size_t start = find_opener(text, 0); start != std::string::npos;
       start = find_opener(text, done)) {
    const Interpolation interpolation =
        parse_interpolation(machine, text, start + opener.size(), string.origin);

    const std::shared_ptr<Frame> frame = interpolation.code.make_frame(machine, job, nullptr);
    frame->is_late = true;

    result.append(text.slice(done, start));
    result.append(to_text(machine, run_frame(machine, *frame)));
    machine.check_size(result);
    done = interpolation.end;
  }

  String& evaluated = machine.string(result.append(text.slice(done, text.literals().size())));
  evaluated.origin = string.origin;
  return evaluated;
}

}  // namespace

Value interpolate_late(Machine& machine, TargetTimeHolder& job, const Value& value) {
  const Machine::NestingLevel level(machine);
  expect_set(machine, value);

  const auto evaluate = [&](const Value& inner) { return interpolate_late(machine, job, inner); };

  if (auto* string = value.as<String>()) {
    return interpolate_late_string(machine, job, *string);
  }
  if (auto* array = value.as<Array>()) {
    return spans::map(machine, *array, evaluate);
  }

  const auto* hash = value.as<Hash>();
  if (hash == nullptr) {
    return value;
  }

  Hash& evaluated = machine.hash();
  for (const auto& [key, element] : std::vector(hash->entries())) {
    const Value new_key = evaluate(key);
    evaluated.store(machine, new_key, evaluate(element));
  }
  return evaluated;
}

}  // namespace pwc::frontend::pbc
