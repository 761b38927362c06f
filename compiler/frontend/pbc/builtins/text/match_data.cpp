#include <algorithm>
#include <optional>

#include "compiler/frontend/pbc/builtins/text/matching.h"
#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/regexp_source.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace match_data {

MatchData& self_match(const Call& call) {
  return call.receiver<MatchData>();
}

Value captures(Call& call) {
  return call.machine.array(self_match(call).captures(call.machine));
}

Value to_string(Call& call) {
  return self_match(call).group(call.machine, 0);
}

Value to_array(Call& call) {
  std::vector<Value> groups = self_match(call).captures(call.machine);
  groups.insert(groups.begin(), to_string(call));
  return call.machine.array(std::move(groups));
}

Value group_at(Call& call, const Value& reference) {
  const std::optional<std::size_t> number = self_match(call).number_of(call.machine, reference);
  return number ? self_match(call).group(call.machine, *number) : Value();
}

Value at(Call& call) {
  if (call.size() > 1 || call[0].is<Range>()) {
    return call.machine.send(to_array(call), "[]", call.arguments);
  }
  return group_at(call, call[0]);
}

Value values_at(Call& call) {
  Machine& machine = call.machine;

  Array& values = machine.array();
  for (const Value& reference : call.arguments) {
    if (reference.is<Range>()) {
      machine.send(values, "concat", {machine.send(to_array(call), "values_at", {reference})});
    } else {
      machine.send(values, "push", {group_at(call, reference)});
    }
  }
  return values;
}

Value size(Call& call) {
  return self_match(call).groups(call.machine).size();
}

Value before(Call& call) {
  MatchData& match = self_match(call);
  const Extent extent{0, match.whole(call.machine).begin};
  return call.machine.string(cut(call.machine, match.subject, extent));
}

Value after(Call& call) {
  MatchData& match = self_match(call);
  return call.machine.string(cut_from(call.machine, match.subject, match.whole(call.machine).end));
}

std::size_t expect_group(const Call& call) {
  const std::optional<std::size_t> number = self_match(call).number_of(call.machine, call[0]);
  if (!number || (call[0].is<Integer>() && call.integer(0) < 0)) {
    call.machine.raise("IndexError", "index " + to_text(call.machine, call[0]) + " out of matches");
  }
  return *number;
}

Value index_at(const Call& call, std::size_t Extent::*end) {
  MatchData& match = self_match(call);
  const std::optional<Extent> extent = match.groups(call.machine)[expect_group(call)];
  return extent ? character_index(call.machine, match.subject, (*extent).*end) : Value();
}

Value begin_index(Call& call) {
  return index_at(call, &Extent::begin);
}

Value end_index(Call& call) {
  return index_at(call, &Extent::end);
}

Value offset(Call& call) {
  return call.machine.array({begin_index(call), end_index(call)});
}

Value matched(Call& call) {
  return self_match(call).group(call.machine, expect_group(call));
}

Value matched_length(Call& call) {
  const Value group = matched(call);
  return group.is_nil() ? group : call.machine.send(group, "length");
}

Value subject(Call& call) {
  return self_match(call).subject;
}

Value regexp(Call& call) {
  Machine& machine = call.machine;
  const Pattern& pattern = self_match(call).pattern;
  if (!pattern.is_literal()) {
    return machine.make<Regexp>(pattern);
  }
  return machine.send(machine.builtin_class("Regexp"), "union", {*pattern.source});
}

Value names(Call& call) {
  return call.machine.send(regexp(call), "names");
}

Value named_captures(Call& call) {
  Hash& captured = call.machine.hash();
  for (const NamedGroup& group : self_match(call).pattern.names(call.machine)) {
    const Value name = call.machine.string(group.name);
    captured.store(call.machine, name, group_at(call, name));
  }
  return captured;
}

Value equals(Call& call) {
  Machine& machine = call.machine;
  MatchData& match = self_match(call);
  MatchData* other = call[0].as<MatchData>();

  return other != nullptr && is_equal(machine, match.subject, other->subject) &&
         is_equal(machine, regexp(call), machine.send(*other, "regexp")) &&
         match.groups(machine) == other->groups(machine);
}

Value describe(Call& call) {
  Machine& machine = call.machine;
  MatchData& match = self_match(call);

  if (match.pattern.is_literal()) {
    return machine.string("#<MatchData: " + to_text(machine, to_string(call)) + ">");
  }

  std::vector<std::string> labels(match.groups(machine).size());
  for (const NamedGroup& group : match.pattern.names(machine)) {
    for (const int number : group.numbers) {
      labels[number] = group.name;
    }
  }

  ir::Text text = "#<MatchData " + inspect(machine, to_string(call));
  for (std::size_t number = 1; number < labels.size(); ++number) {
    const std::string label = labels[number].empty() ? std::to_string(number) : labels[number];
    grow(machine, text, " " + label + ":" + inspect(machine, match.group(machine, number)));
  }
  return machine.string(text + ">");
}

Value duplicate(Call& call) {
  const std::size_t groups = self_match(call).groups(call.machine).size();
  call.machine.reserve_elements(groups, groups);
  return call.machine.make<MatchData>(self_match(call));
}

void add_tables(Library& library) {
  library.define_class("MatchData")
      .methods.add({
          {"[]", at, {1, 2}},
          {"values_at", values_at, {0, Arity::any}},
          {"captures", captures, 0},
          {"named_captures", named_captures, 0},
          {"names", names, 0},
          {"to_a", to_array, 0},
          {"to_s", to_string, 0},
          {"size length", size, 0},
          {"pre_match", before, 0},
          {"post_match", after, 0},
          {"begin", begin_index, 1},
          {"end", end_index, 1},
          {"offset", offset, 1},
          {"match", matched, 1},
          {"match_length", matched_length, 1},
          {"string", subject, 0},
          {"regexp", regexp, 0},
          {"== eql?", equals, 1},
          {"inspect", describe, 0},
          {"dup clone", duplicate, 0},
      });
}

}  // namespace match_data
}  // namespace

void add_match_data(Library& library) {
  match_data::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
