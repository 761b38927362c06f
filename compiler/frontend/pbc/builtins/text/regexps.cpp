#include <algorithm>
#include <optional>

#include "compiler/frontend/pbc/builtins/text/matching.h"
#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/regexp_source.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace regexps {

constexpr int all_options = Searcher::ignore_case | Searcher::extended | Searcher::multiline;

const Pattern& self_pattern(const Call& call) {
  return call.receiver<Regexp>().pattern;
}

Value create(Call& call) {
  if (const Regexp* other = call[0].as<Regexp>()) {
    return call.machine.make<Regexp>(other->pattern);
  }

  // Anything true but an Integer means "ignore case".
  const std::int64_t options =
      call[1].is<Integer>() ? call.integer(1) : static_cast<int>(call[1].is_truthy());
  return make_regexp(call.machine, call.text(0), static_cast<int>(options & all_options));
}

// Regexp's methods take a Symbol for a String.
String& expect_subject(Machine& machine, const Value& value) {
  if (String* string = value.as<String>()) {
    return *string;
  }

  const Symbol* symbol = value.as<Symbol>();
  return machine.string(symbol != nullptr ? symbol->text : expect_text(machine, value));
}

Value plain_escape(Call& call) {
  return call.machine.string(escape_for_regexp(self_string(call)));
}

Value escaped(Machine& machine, const Value& value) {
  Call call{.machine = machine, .self = expect_subject(machine, value)};
  return by_character(call, plain_escape, Trait::DigitBlind);
}

Value escape(Call& call) {
  return escaped(call.machine, call[0]);
}

Value unite(Call& call) {
  Machine& machine = call.machine;
  const std::vector<Value> choices =
      call.size() == 1 && call[0].is<Array>() ? call.array(0).items(machine) : call.arguments;

  if (choices.size() == 1 && choices.front().is<Regexp>()) {
    return choices.front();
  }

  ir::Text source = choices.empty() ? "(?!)" : "";
  for (const Value& choice : choices) {
    source.append_literal(&choice == &choices.front() ? "" : "|");
    grow(machine, source,
         to_text(machine, choice.is<Regexp>() ? choice : escaped(machine, choice)));
  }
  return make_regexp(machine, source, 0);
}

Value last_match(Call& call) {
  const Value match = call.machine.last_match();
  return call.size() == 0 || match.is_nil() ? match : call.machine.send(match, "[]", {call[0]});
}

Value try_convert(Call& call) {
  return call[0].is<Regexp>() ? call[0] : Value();
}

// `match` and its like are given a subject and a start. The result is empty if there is no search.
std::optional<std::pair<String*, Query>> request_of(const Call& call) {
  if (call[0].is_nil()) {
    return std::nullopt;
  }

  String& subject = expect_subject(call.machine, call[0]);
  const std::int64_t start = call.size() > 1 ? call.integer(1) : 0;
  std::optional<std::size_t> from = byte_position(call.machine, subject, start);

  // From past the end, `match` searches at the end and `match?` fails.
  if (!from && start > 0 && call.name == "match") {
    from = call.machine.witness().pin(
        expect_number(call.machine, call.machine.send(subject, "bytesize")));
  }
  if (!from) {
    return std::nullopt;
  }
  return std::pair(&subject, Query{.from = *from});
}

MatchData* run(const Call& call) {
  const auto request = request_of(call);
  if (!request) {
    remember(call.machine, nullptr);
    return nullptr;
  }
  return search(call.machine, *request->first, self_pattern(call), request->second);
}

Value match(Call& call) {
  MatchData* found = run(call);
  if (found == nullptr) {
    return {};
  }
  return call.block == nullptr ? *found : call.yield({*found});
}

Value matches(Call& call) {
  const auto request = request_of(call);
  return request && is_found(call.machine, *request->first, self_pattern(call), request->second);
}

Value match_position(Call& call) {
  MatchData* found = run(call);
  if (found == nullptr) {
    return {};
  }
  return character_index(call.machine, found->subject, found->whole(call.machine).begin);
}

Value case_equals(Call& call) {
  if (!call[0].is<String>() && !call[0].is<Symbol>()) {
    call.arguments.front() = {};
  }
  return run(call) != nullptr;
}

Value equals(Call& call) {
  const Regexp* other = call[0].as<Regexp>();
  return other != nullptr && other->pattern.options == self_pattern(call).options &&
         is_equal(call.machine, *other->pattern.source, *self_pattern(call).source);
}

Value duplicate(Call& call) {
  return call.machine.make<Regexp>(self_pattern(call));
}

Value source(Call& call) {
  return call.machine.string(self_pattern(call).source->text);
}

Value options(Call& call) {
  return self_pattern(call).options;
}

Value ignores_case(Call& call) {
  return (self_pattern(call).options & Searcher::ignore_case) != 0;
}

template <std::string (*spell)(std::string_view, int)>
Value plain_spelling(Call& call) {
  return call.machine.string(spell(self_string(call), static_cast<int>(call.integer(0))));
}

template <std::string (*spell)(std::string_view, int)>
Value spelling(Call& call) {
  const Pattern& pattern = self_pattern(call);
  return lifted(call.machine, plain_spelling<spell>, Trait::DigitBlind, *pattern.source,
                {pattern.options});
}

Value names(Call& call) {
  std::vector<Value> elements;
  for (const NamedGroup& group : self_pattern(call).names(call.machine)) {
    push_string(call.machine, elements, group.name);
  }
  return call.machine.array(std::move(elements));
}

Value named_captures(Call& call) {
  Machine& machine = call.machine;

  Hash& numbers = machine.hash();
  for (const NamedGroup& group : self_pattern(call).names(machine)) {
    numbers.store(machine, machine.string(group.name),
                  machine.array({group.numbers.begin(), group.numbers.end()}));
  }
  return numbers;
}

void add_tables(Library& library) {
  BuiltinClass& regexp = library.define_class("Regexp");

  regexp.constants["IGNORECASE"] = [](Machine&) { return Value(Searcher::ignore_case); };
  regexp.constants["EXTENDED"] = [](Machine&) { return Value(Searcher::extended); };
  regexp.constants["MULTILINE"] = [](Machine&) { return Value(Searcher::multiline); };

  regexp.class_methods.add({
      {"new compile", create, {1, 2}},
      {"escape quote", escape, 1},
      {"union", unite, {0, Arity::any}},
      {"last_match", last_match, {0, 1}},
      {"try_convert", try_convert, 1},
  });

  regexp.methods.add({
      {"match", match, {1, 2}},
      {"match?", matches, {1, 2}},
      {"=~", match_position, 1},
      {"===", case_equals, 1},
      {"== eql?", equals, 1},
      {"dup clone", duplicate, 0},
      {"source", source, 0},
      {"options", options, 0},
      {"casefold?", ignores_case, 0},
      {"to_s", spelling<as_regexp_group>, 0},
      {"inspect", spelling<as_regexp_literal>, 0},
      {"names", names, 0},
      {"named_captures", named_captures, 0},
  });

  regexp.methods.refuse("encoding fixed_encoding?", "regular expressions are always UTF-8");
  regexp.methods.refuse("~", "there is no `$_`; use `=~`");
}

}  // namespace regexps
}  // namespace

void add_regexps(Library& library) {
  regexps::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
