#include "compiler/frontend/pbc/ruby/checkout_path.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc {
namespace {

// No source has a reason to look for these names.
constexpr const char* other_checkout = "/zqj/zqjx";

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool is_text(const Value& value, std::string_view text) {
  const auto* string = value.as<String>();
  return string != nullptr && string->text.is_constant() && *string->text.constant() == text;
}

bool is_path_under(const Value& value, const std::string& home) {
  const auto* string = value.as<String>();
  if (string == nullptr) {
    return false;
  }

  constexpr std::string_view scheme = "file://";
  const std::string_view text = string->text.literal_before(0);
  const std::string_view path = text.substr(text.starts_with(scheme) ? scheme.size() : 0);
  return path.starts_with(home) && (path == home || path[home.size()] == '/');
}

// This finds where an array has the parts of `home` as `split('/')` gives them. Two more, `file:`
// and an empty one, may come first.
std::optional<std::ptrdiff_t> find_parts_of(const std::string& home, const Array& array) {
  const std::span<const Value> items = array.leading_items();
  const std::ptrdiff_t starts = std::min<std::ptrdiff_t>(3, std::ssize(items));

  for (std::ptrdiff_t start = 0; start < starts; ++start) {
    // Most arrays have no empty string, and are spared the splitting.
    if (!is_text(items[start], "")) {
      continue;
    }

    const std::vector<std::string> parts = absl::StrSplit(home, '/');
    const auto difference =
        std::mismatch(items.begin() + start, items.end(), parts.begin(), parts.end(), is_text);
    if (difference.second == parts.end()) {
      return start;
    }
  }
  return std::nullopt;
}

// The value is copied as it would be if the project were at `to`.
Value moved(Machine& machine, const Value& value, const std::string& from, const std::string& to) {
  if (const auto* string = value.as<String>()) {
    ir::Text text;
    for (std::size_t index = 0; index <= string->text.holes().size(); ++index) {
      const std::string literal(string->text.literal_before(index));
      text.append_literal(absl::StrReplaceAll(literal, {{from, to}}));
      if (index < string->text.holes().size()) {
        text.append_hole(string->text.holes()[index].piece);
      }
    }
    return machine.string(std::move(text));
  }

  auto* array = value.as<Array>();
  if (array == nullptr) {
    return value;
  }

  const Machine::NestingLevel level(machine);
  std::vector<Value> items;
  for (const Value& item : array->items(machine)) {
    items.push_back(moved(machine, item, from, to));
  }

  if (const std::optional<std::ptrdiff_t> start = find_parts_of(from, *array)) {
    const auto first = items.begin() + *start;
    auto place = items.erase(first, first + std::ranges::count(from, '/') + 1);
    for (const auto part : absl::StrSplit(to, '/')) {
      place = items.insert(place, machine.string(std::string(part))) + 1;
    }
  }
  return machine.array(std::move(items));
}

// Objects of other classes, such as enumerators, are taken to be alike.
bool are_alike(Machine& machine, const Value& left, const Value& right) {
  if (left.is<Array>() && right.is<Array>()) {
    const Machine::NestingLevel level(machine);
    return std::ranges::equal(left.as<Array>()->items(machine), right.as<Array>()->items(machine),
                              std::bind_front(are_alike, std::ref(machine)));
  }
  if (left.is<String>() || left.is<Integer>()) {
    return is_equal(machine, left, right);
  }
  return left.is_truthy() == right.is_truthy();
}

// A call's effect is what it has given, and what it has left of its receiver. Where a match starts
// hardly ever matters, but what it has captured does.
Value effect_of(const Call& call, Value result) {
  Machine& machine = call.machine;
  if (is_among(call.name, {"=~", "match", "==="}) && result.is_truthy()) {
    const Value match = machine.last_match();
    result = match.is_nil() || result.is<bool>() ? Value(true) : machine.send(match, "captures");
  }
  return machine.array({result, call.self});
}

// Such a pattern would have to move with the project, and so makes no fair trial.
bool is_pattern_of(Machine& machine, const Value& value, const std::string& home) {
  if (machine.class_of(value).name != "Regexp") {
    return false;
  }

  const ir::Text source = to_text(machine, machine.send(value, "source"));
  for (std::size_t index = 0; index <= source.holes().size(); ++index) {
    std::string literal(source.literal_before(index));
    std::erase(literal, '\\');
    if (absl::StrContains(literal, home)) {
      return true;
    }
  }
  return false;
}

bool needs_trial(const Method& method, const Call& call, const std::string& home) {
  Machine& machine = call.machine;
  const auto is_path = [&](const Value& value) { return is_path_under(value, home); };
  const auto is_pattern = [&](const Value& value) { return is_pattern_of(machine, value, home); };

  bool gets_path = is_path(call.self);
  if (const auto* array = call.self.as<Array>()) {
    gets_path = find_parts_of(home, *array).has_value();
  } else if (method.owner->name == "Regexp") {
    gets_path = is_path(call[0]);
  }

  // These only add to the path, quote it, or are about the object and not its text.
  return gets_path && !is_among(call.name, {"<<", "concat", "shellescape", "inspect", "dump"}) &&
         !is_among(method.owner->name, {"Object", "Kernel", "BasicObject"}) &&
         !is_pattern(call.self) && std::ranges::none_of(call.arguments, is_pattern);
}

// Such a test is false in most checkouts, where a trial would show no difference.
bool asks_which_checkout(const Call& call, const std::string& home) {
  if (!is_text(call.self, home)) {
    return false;
  }

  const auto* other = call[0].as<String>();
  const bool names_another_folder = other != nullptr &&
                                    other->text.literal_before(0).starts_with('/') &&
                                    !is_path_under(call[0], home);

  const bool is_search = is_among(call.name, {"include?", "=~", "match", "match?"});
  return is_search || (is_among(call.name, {"==", "!="}) && names_another_folder);
}

[[noreturn]] void fail(const Call& call) {
  call.machine.fail(
      diagnostics::rules::depends_on_checkout,
      fmt::format("`{}` of `$home` depends on where the project is checked out", call.name),
      "write a folder beside the project as \"#{$home}/../NAME\", and pass a name with `-D`");
}

Value perform_after_trial(Call& call, const std::function<Value(Call&)>& perform) {
  Machine& machine = call.machine;
  const std::string& home = machine.session().context.settings.root.native();

  Call trial = call;
  trial.self = moved(machine, call.self, home, other_checkout);
  for (Value& argument : trial.arguments) {
    argument = moved(machine, argument, home, other_checkout);
  }

  Value expected;
  try {
    const Value result = perform(trial);
    expected = moved(machine, effect_of(trial, result), other_checkout, home);
  } catch (const RubyError&) {
    // The call itself raises it too, unless the checkout makes the difference.
  }

  const Value result = perform(call);
  if (!are_alike(machine, expected, effect_of(call, result))) {
    fail(call);
  }
  return result;
}

}  // namespace

Value call_in_any_checkout(const Method& method, Call& call,
                           const std::function<Value(Call&)>& perform) {
  Machine& machine = call.machine;
  const std::string& home = machine.session().context.settings.root.native();

  if (asks_which_checkout(call, home)) {
    fail(call);
  }
  if (!needs_trial(method, call, home)) {
    return perform(call);
  }

  // A block cannot be run twice, and one over the parts of the path would see the checkout's.
  if (call.block != nullptr) {
    if (call.self.is<Array>()) {
      fail(call);
    }
    return perform(call);
  }

  return perform_after_trial(call, perform);
}

Value call_on_paths(Call& call, Function function) {
  const Session& session = call.machine.session();
  const auto is_path = [&](const Value& value) {
    return is_path_under(value, session.context.settings.root.native());
  };

  return session.has_read_home && std::ranges::any_of(call.arguments, is_path)
             ? perform_after_trial(call, function)
             : function(call);
}

String& checkout_path(Machine& machine, const std::string& path) {
  Session& session = machine.session();
  session.has_read_home = true;

  if (!support::is_utf8(path)) {
    machine.refuse("the path of the project's folder is not UTF-8 text", "rename that folder");
  }

  String& string = machine.string(path);
  if (!is_path_under(string, session.context.settings.root.native())) {
    machine.refuse("this file is not under the project's root, so its path is not the project's",
                   "put a pwc.toml in a folder that holds all the sources");
  }
  return string;
}

}  // namespace pwc::frontend::pbc
