#include <functional>
#include <optional>

#include "compiler/frontend/pbc/builtins/text/matching.h"
#include "compiler/frontend/pbc/builtins/text/methods.h"
#include "compiler/frontend/pbc/builtins/text/strings.h"
#include "compiler/frontend/pbc/builtins/text/symbolic_text.h"
#include "compiler/frontend/pbc/builtins/text/unicode.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::strings {
namespace {
namespace string_substitution {

std::string_view last_capture(std::string_view subject, const Groups& groups) {
  for (std::size_t number = groups.size() - 1; number > 0; --number) {
    if (groups[number]) {
      return groups[number]->of(subject);
    }
  }
  return "";
}

// A replacement is a string that may refer to the match.
class Replacement {
 public:
  Replacement(Machine& machine, std::string_view source, std::vector<NamedGroup> names)
      : machine_(machine), source_(source), names_(std::move(names)) {}

  void append_to(std::string& out, std::string_view subject, const Groups& groups) const {
    std::string_view rest = source_;

    for (std::size_t at = rest.find('\\'); at != std::string::npos; at = rest.find('\\')) {
      machine_.spend(1);
      grow(machine_, out, rest.substr(0, at));
      rest.remove_prefix(at);
      grow(machine_, out, take_escape(rest, subject, groups));
    }
    grow(machine_, out, rest);
  }

 private:
  // The escape with which `rest` starts is removed, and the result is what it stands for.
  std::string_view take_escape(std::string_view& rest, std::string_view subject,
                               const Groups& groups) const {
    const auto group = [&](std::size_t number) {
      return number < groups.size() && groups[number] ? groups[number]->of(subject) : "";
    };

    if (rest.starts_with("\\k<")) {
      const std::size_t end = rest.find('>');
      if (end == std::string::npos) {
        machine_.raise("RuntimeError", "invalid group name reference format");
      }

      const std::string_view name = rest.substr(3, end - 3);
      rest.remove_prefix(end + 1);
      return group(group_number(machine_, names_, groups, name));
    }

    const std::string_view escape = rest.substr(0, 2);
    rest.remove_prefix(escape.size());

    switch (escape.back()) {
      case '0':
      case '&':
        return group(0);
      case '+':
        return last_capture(subject, groups);
      case '`':
        return subject.substr(0, groups.front()->begin);
      case '\'':
        return subject.substr(groups.front()->end);
      case '\\':
        return "\\";
      default:
        break;
    }

    if (unicode::is_digit(escape.back())) {
      return names_.empty() ? group(escape.back() - '0') : "";
    }
    return escape;
  }

  Machine& machine_;
  std::string_view source_;
  std::vector<NamedGroup> names_;
};

// The arguments are a pattern, a replacement, and whether to replace every match.
Value plain_substitute(Call& call) {
  const std::string_view subject = self_string(call);
  const Searcher searcher = searcher_of(call);
  const Replacement replacement(call.machine, call.text(2).expect_constant(), searcher.names());

  std::string out;
  std::size_t copied = 0;

  std::optional<Groups> groups = searcher.forward(subject, 0);
  while (groups) {
    const Extent match = *groups->front();
    grow(call.machine, out, Extent{copied, match.begin}.of(subject));
    replacement.append_to(out, subject, *groups);
    copied = match.end;

    groups = call[3].is_truthy() ? searcher.forward(subject, position_after(subject, match))
                                 : std::nullopt;
  }

  grow(call.machine, out, subject.substr(copied));
  return call.machine.string(std::move(out));
}

bool replaces_all(const Call& call) {
  return call.name.starts_with('g');
}

// The places of the matches are pinned, and what is put between them stays as it is.
Value substitute_each(Call& call, const Pattern& pattern,
                      const std::function<ir::Text(MatchData&)>& replacement) {
  Machine& machine = call.machine;
  String& subject = frozen(machine, call.receiver<String>());

  ir::Text out;
  std::size_t copied = 0;
  MatchData* last = nullptr;

  while (MatchData* match = search_after(machine, subject, pattern, last)) {
    remember(machine, match);
    grow(machine, out, cut(machine, subject, {copied, match->whole(machine).begin}));
    grow(machine, out, replacement(*match));

    copied = match->whole(machine).end;
    last = match;
    if (!replaces_all(call)) {
      break;
    }
  }

  remember(machine, last);
  grow(machine, out, copied == 0 ? subject.text : cut_from(machine, subject, copied));
  return machine.string(std::move(out));
}

// After a backslash, the digits of a date would name a group.
bool has_escaped_hole(Machine& machine, const ir::Text& replacement) {
  for (std::size_t index = 0; index < replacement.holes().size(); ++index) {
    const std::string_view before = replacement.literal_before(index);
    const std::size_t name = before.rfind("\\k<");
    const bool is_in_name =
        name != std::string::npos && before.find('>', name) == std::string::npos;

    if (before.ends_with('\\') || is_in_name ||
        may_contain(machine, hole_text(replacement, index), "\\")) {
      return true;
    }
  }
  return false;
}

Value substitute_string(Call& call, const Pattern& pattern) {
  Machine& machine = call.machine;
  String& subject = call.receiver<String>();
  const ir::Text& replacement = call.text(1);
  const Value given = call[1].is<String>() ? call[1] : machine.string(replacement);
  const Trait trait = pattern.trait_on(subject.text);

  if (!replacement.is_constant() && trait == Trait::DigitBlind &&
      !may_contain(machine, replacement, "\\")) {
    return substitute_each(call, pattern, [&](MatchData& /*match*/) { return replacement; });
  }

  const Query::Kind kind = replaces_all(call) ? Query::Kind::Final : Query::Kind::Forward;
  if (search(machine, subject, pattern, {kind}) == nullptr) {
    return machine.string(subject.text);
  }

  return lifted(machine, plain_substitute,
                has_escaped_hole(machine, replacement) ? Trait::Pure : trait, subject,
                {*pattern.source, pattern.options, given, replaces_all(call)});
}

Value substitute(Call& call) {
  Machine& machine = call.machine;

  if (call.size() == 1 && call.block == nullptr) {
    if (!replaces_all(call)) {
      machine.raise("ArgumentError", "wrong number of arguments (given 1, expected 1..2)");
    }
    return machine.send(call.self, "enum_for", {machine.symbol(std::string(call.name)), call[0]});
  }

  const Pattern pattern = expect_pattern(machine, call[0]);
  if (call.size() == 2 && !call[1].is<Hash>()) {
    return substitute_string(call, pattern);
  }

  return substitute_each(call, pattern, [&](MatchData& match) {
    const Value matched = match.group(machine, 0);
    return to_text(
        machine, call.size() == 2 ? machine.send(call[1], "[]", {matched}) : call.yield({matched}));
  });
}

Value substitute_in_place(Call& call) {
  call.machine.will_change(call.receiver<String>());

  const Value result = substitute(call);
  if (!result.is<String>()) {
    return result;
  }
  return call.machine.last_match().is_nil() ? Value() : assign(call, result.as<String>()->text);
}

Value scan(Call& call) {
  Machine& machine = call.machine;
  String& subject = frozen(machine, call.receiver<String>());
  const Pattern pattern = expect_pattern(machine, call[0]);

  std::vector<Value> results;
  MatchData* last = nullptr;

  while (MatchData* match = search_after(machine, subject, pattern, last)) {
    const Value result = match->groups(machine).size() == 1
                             ? match->group(machine, 0)
                             : Value(machine.array(match->captures(machine)));
    if (call.block == nullptr) {
      machine.reserve_elements(results.size() + 1, 0);
      results.push_back(result);
    } else {
      remember(machine, match);
      call.yield({result});
    }
    last = match;
  }

  remember(machine, last);
  return call.block == nullptr ? machine.array(std::move(results)) : call.self;
}

void add_tables(Library& library) {
  library.define_class("String").methods.add({
      {"sub gsub", substitute, {1, 2}},
      {"sub! gsub!", substitute_in_place, {1, 2}},
      {"scan", scan, 1},
  });
}

}  // namespace string_substitution
}  // namespace

void add_string_substitution(Library& library) {
  string_substitution::add_tables(library);
}

}  // namespace pwc::frontend::pbc::strings
