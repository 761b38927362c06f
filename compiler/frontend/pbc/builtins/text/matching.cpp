#include "compiler/frontend/pbc/builtins/text/matching.h"

#include "compiler/frontend/pbc/builtins/text/regexp_source.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::strings {
namespace {

std::optional<Groups> answer(const Searcher& searcher, std::string_view subject, Query query) {
  if (query.kind == Query::Kind::Backward) {
    return searcher.backward(subject, query.from);
  }
  if (query.kind == Query::Kind::Anchored) {
    return searcher.anchored(subject, query.from);
  }

  // One byte past an empty match can be within a character.
  if (!unicode::is_boundary(subject, query.from)) {
    query.from = unicode::next(subject, query.from);
  }

  std::optional<Groups> found = searcher.forward(subject, query.from);
  while (found && query.kind == Query::Kind::Final) {
    std::optional<Groups> later =
        searcher.forward(subject, position_after(subject, *found->front()));
    if (!later) {
      break;
    }
    found = std::move(later);
  }
  return found;
}

std::optional<Groups> answer_of(const Call& call) {
  const Query query{static_cast<Query::Kind>(call.integer(2)),
                    static_cast<std::size_t>(call.integer(3))};
  return answer(searcher_of(call), self_text(call).expect_constant(), query);
}

Value plain_is_found(Call& call) {
  return answer_of(call).has_value();
}

// Each group gives where it begins and ends, or -1 twice. The array is empty without a match.
Value plain_offsets(Call& call) {
  std::vector<Value> offsets;
  for (const std::optional<Extent>& group : answer_of(call).value_or(Groups())) {
    offsets.push_back(group ? Value(group->begin) : Value(-1));
    offsets.push_back(group ? Value(group->end) : Value(-1));
  }
  return call.machine.array(std::move(offsets));
}

// Each name is followed by the numbers of its groups.
Value plain_names(Call& call) {
  std::vector<Value> parts;
  for (const NamedGroup& group : searcher_of(call).names()) {
    push_string(call.machine, parts, group.name);
    parts.insert(parts.end(), group.numbers.begin(), group.numbers.end());
  }
  return call.machine.array(std::move(parts));
}

Value plain_compile(Call& call) {
  searcher_of(call);
  return {};
}

Value lift_query(Machine& machine, Function plain, String& subject, const Pattern& pattern,
                 Query query) {
  return lifted(machine, plain, pattern.trait_on(subject.text), subject,
                {*pattern.source, pattern.options, static_cast<int>(query.kind), query.from});
}

// The result is null if there is no match.
MatchData* find_match(Machine& machine, String& subject, const Pattern& pattern, Query query) {
  std::optional<Groups> groups;

  if (subject.text.is_constant() && pattern.source->text.is_constant()) {
    const Searcher searcher(machine, *pattern.source->text.constant(), pattern.options);
    groups = answer(searcher, *subject.text.constant(), query);
    if (!groups) {
      return nullptr;
    }
    machine.reserve_elements(groups->size(), groups->size());
  } else if (!is_found(machine, subject, pattern, query)) {
    return nullptr;
  }

  return &machine.make<MatchData>(frozen(machine, subject), pattern, query, std::move(groups));
}

}  // namespace

Trait Pattern::trait_on(const ir::Text& subject) const {
  if (!source->text.is_constant()) {
    return Trait::Pure;
  }
  return blind_if(subject.is_constant() ||
                  (is_literal() ? is_blind_needle(source->text)
                                : is_digit_blind(*source->text.constant(), options)));
}

std::vector<NamedGroup> Pattern::names(Machine& machine) const {
  if (source->text.is_constant()) {
    return Searcher(machine, *source->text.constant(), options).names();
  }

  std::vector<NamedGroup> names;
  const Value parts = lifted(machine, plain_names, Trait::Pure, {}, {*source, options});
  for (const Value& part : expect_array(machine, parts).items(machine)) {
    if (const String* name = part.as<String>()) {
      names.push_back({machine.witness().pin(name->text)});
    } else {
      names.back().numbers.push_back(static_cast<int>(machine.witness().pin(*part.as<Integer>())));
    }
  }
  return names;
}

Regexp& make_regexp(Machine& machine, const ir::Text& source, int options) {
  String& copy = machine.frozen_string(source);

  lifted(machine, plain_compile, Trait::Pure, {}, {copy, options});
  return machine.make<Regexp>(Pattern{&copy, options});
}

Pattern expect_pattern(Machine& machine, const Value& value) {
  if (String* needle = value.as<String>()) {
    return {&frozen(machine, *needle)};
  }
  if (const Regexp* regexp = value.as<Regexp>()) {
    return regexp->pattern;
  }
  machine.raise("TypeError",
                "wrong argument type " + type_name(machine, value) + " (expected Regexp)");
}

Searcher searcher_of(const Call& call) {
  return {call.machine, call.text(0).expect_constant(), static_cast<int>(call.integer(1))};
}

String& frozen(Machine& machine, String& string) {
  return string.is_frozen ? string : machine.frozen_string(string.text);
}

Value MatchData::with_expressions(Machine& machine, const ExpressionMap& map) const {
  const Pattern its_pattern{map_expressions(machine, *pattern.source, map).as<String>(),
                            pattern.options};

  return machine.make<MatchData>(*map_expressions(machine, subject, map).as<String>(), its_pattern,
                                 query_, std::nullopt);
}

const Groups& MatchData::groups(Machine& machine) {
  if (groups_) {
    return *groups_;
  }

  const Value found = lift_query(machine, plain_offsets, subject, pattern, query_);
  const std::vector<Value>& offsets = expect_array(machine, found).items(machine);

  Groups groups(offsets.size() / 2);
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const std::int64_t begin = machine.witness().pin(*offsets[2 * index].as<Integer>());
    const std::int64_t end = machine.witness().pin(*offsets[2 * index + 1].as<Integer>());
    if (begin >= 0) {
      groups[index] = Extent{static_cast<std::size_t>(begin), static_cast<std::size_t>(end)};
    }
  }
  return groups_.emplace(std::move(groups));
}

std::optional<std::size_t> MatchData::number_of(Machine& machine, const Value& reference) {
  if (reference.is<String>() || reference.is<Symbol>()) {
    return group_number(machine, pattern.names(machine), groups(machine),
                        expect_word(machine, reference));
  }

  const std::int64_t count = std::ssize(groups(machine));
  const std::int64_t index = machine.witness().pin(expect_number(machine, reference));
  if (index < -count || index >= count) {
    return std::nullopt;
  }
  return index < 0 ? index + count : index;
}

Value MatchData::group(Machine& machine, std::size_t number) {
  const std::optional<Extent> extent = groups(machine)[number];
  return extent ? Value(machine.string(cut(machine, subject, *extent))) : Value();
}

std::vector<Value> MatchData::captures(Machine& machine) {
  std::vector<Value> values;
  for (std::size_t number = 1; number < groups(machine).size(); ++number) {
    values.push_back(group(machine, number));
  }
  return values;
}

bool is_found(Machine& machine, String& subject, const Pattern& pattern, Query query) {
  if (query.kind == Query::Kind::Final) {
    query.kind = Query::Kind::Forward;
  }
  return lift_query(machine, plain_is_found, subject, pattern, query).is_truthy();
}

MatchData* search(Machine& machine, String& subject, const Pattern& pattern, Query query) {
  MatchData* match = find_match(machine, subject, pattern, query);
  remember(machine, match);
  return match;
}

MatchData* search_after(Machine& machine, String& subject, const Pattern& pattern,
                        MatchData* previous) {
  Query query;
  if (previous != nullptr) {
    const Extent last = previous->whole(machine);
    query.from = last.is_empty() ? last.end + 1 : last.end;
  }
  return find_match(machine, subject, pattern, query);
}

void remember(Machine& machine, MatchData* match) {
  machine.set_last_match(match == nullptr ? Value() : Value(*match));
}

}  // namespace pwc::frontend::pbc::strings
