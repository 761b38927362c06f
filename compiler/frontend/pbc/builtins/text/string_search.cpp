#include <algorithm>
#include <optional>

#include "compiler/frontend/pbc/builtins/text/matching.h"
#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace string_search {

Value plain_includes(Call& call) {
  return find_bytes(self_string(call), call.string(0)) != std::string::npos;
}

Value includes(Call& call) {
  return lift_search(call, plain_includes);
}

// The query says where `index` or `rindex` starts. There is none if there is nowhere to look.
std::optional<Query> query_of(const Call& call) {
  const bool is_backward = call.name.starts_with('r');
  const Query::Kind kind = is_backward ? Query::Kind::Backward : Query::Kind::Forward;
  if (call.size() < 2) {
    return Query{kind, is_backward ? std::size_t{INT64_MAX} : 0};
  }

  const std::int64_t start = call.integer(1);
  if (const auto position = byte_position(call.machine, call.receiver<String>(), start)) {
    return Query{kind, *position};
  }
  return is_backward && start > 0 ? std::optional(Query{kind, INT64_MAX}) : std::nullopt;
}

std::size_t find_needle(const Call& call, const std::string& needle, Query query) {
  return query.kind == Query::Kind::Backward
             ? find_last_bytes(call.machine, self_string(call), needle, query.from)
             : find_bytes(self_string(call), needle, query.from);
}

Value plain_index(Call& call) {
  const std::string needle = call.string(0);
  const std::optional<Query> query = query_of(call);

  const std::size_t position = query ? find_needle(call, needle, *query) : std::string::npos;
  if (position == std::string::npos) {
    return {};
  }
  return character_index(call.machine, call.receiver<String>(), position);
}

Value index(Call& call) {
  const Regexp* regexp = call[0].as<Regexp>();
  if (regexp == nullptr) {
    return lift_search(call, plain_index);
  }

  const std::optional<Query> query = query_of(call);
  if (!query) {
    remember(call.machine, nullptr);
    return {};
  }

  MatchData* match = search(call.machine, call.receiver<String>(), regexp->pattern, *query);
  if (match == nullptr) {
    return {};
  }
  return character_index(call.machine, match->subject, match->whole(call.machine).begin);
}

Value parts_around(const Call& call, std::optional<Extent> separator) {
  Machine& machine = call.machine;
  String& string = call.receiver<String>();

  if (separator) {
    return machine.array({machine.string(cut(machine, string, {0, separator->begin})),
                          machine.string(cut(machine, string, *separator)),
                          machine.string(cut_from(machine, string, separator->end))});
  }

  std::vector<Value> parts{machine.string(""), machine.string(""), machine.string("")};
  parts[call.name == "partition" ? 0 : 2] = machine.string(string.text);
  return machine.array(std::move(parts));
}

Value plain_partition(Call& call) {
  const std::string needle = call.string(0);
  const std::size_t begin = find_needle(call, needle, *query_of(call));
  if (begin == std::string::npos) {
    return parts_around(call, std::nullopt);
  }
  return parts_around(call, Extent{begin, begin + needle.size()});
}

Value partition(Call& call) {
  if (call[0].is<String>()) {
    return lift_search(call, plain_partition);
  }

  const Pattern pattern = expect_pattern(call.machine, call[0]);

  MatchData* match = search(call.machine, call.receiver<String>(), pattern, *query_of(call));
  return parts_around(call, match ? std::optional(match->whole(call.machine)) : std::nullopt);
}

Value match_position(Call& call) {
  if (call[0].is<String>()) {
    call.machine.raise("TypeError", "type mismatch: String given");
  }
  return call.machine.send(call[0], "=~", {call.self});
}

// `match` and `match?` read a String as a regular expression.
Value match(Call& call) {
  const Pattern pattern = expect_pattern(call.machine, call[0]);

  Call turned = call;
  turned.self = pattern.is_literal() ? make_regexp(call.machine, pattern.source->text, 0) : call[0];
  turned.arguments.front() = call.self;
  return call.machine.send(turned);
}

void add_tables(Library& library) {
  library.define_class("String").methods.add({
      {"include?", includes, 1},
      {"index rindex", index, {1, 2}},
      {"partition rpartition", partition, 1},
      {"=~", match_position, 1},
      {"match match?", match, {1, 2}},
  });
}

}  // namespace string_search
}  // namespace

void add_string_search(Library& library) {
  string_search::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
