#include "compiler/frontend/pbc/builtins/formats/yaml_scalars.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/partial/secret_holes.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "runtime/el/java_regex.h"

namespace pwc::frontend::pbc::formats {
namespace {
namespace scalars {

using Kind = Node::Kind;

// Whatever is neither a string nor one of the words starts with one of these.
constexpr std::string_view typed_starts = "0123456789+-.:";
constexpr std::size_t longest_word = 5;

// No number or time is longer, and the patterns are spared what is.
constexpr std::size_t longest_number = 400;

struct Patterns {
  static el::JavaRegex whole(const std::string& pattern) {
    return el::JavaRegex("^(?:" + pattern + ")$", el::JavaRegex::Syntax::Pcre);
  }

  el::JavaRegex date = whole(R"(\d{4}-(0?\d|1[0-2])-([0-2]?\d|3[01]))");
  el::JavaRegex time =
      whole(R"(-?\d{4}(-\d\d?){2}([Tt]|\s+)\d\d?(:\d\d){2}(\.\d*)?(\s*(Z|[-+]\d\d?:?(\d\d)?))?)");
  el::JavaRegex base_sixty = whole(R"([-+]?\d[\d_]*(:[0-5]?\d){1,2}(\.[\d_]*)?)");
  el::JavaRegex real = whole(R"([-+]?(\d[\d_,]*)?\.\d*([eE][-+]\d+)?)");
  el::JavaRegex integer =
      whole(R"([-+]?(0|[1-9]([_,]?\d)*|0[0-7_,]+|0b[01_,]+|0x[[:xdigit:]_,]+))");
};

Node real_node(double value) {
  return {Kind::Float, "", std::bit_cast<std::int64_t>(value)};
}

Node too_large() {
  return {Kind::Refused, "this number does not fit in 64 bits"};
}

std::optional<Node> word_node(const std::string& text) {
  const std::string word = text.size() <= longest_word ? absl::AsciiStrToLower(text) : "other";

  if (word.empty() || word == "~" || word == "null") {
    return Node{Kind::Null};
  }
  if (word == "yes" || word == "true" || word == "on") {
    return Node{Kind::Boolean, "", 1};
  }
  if (word == "no" || word == "false" || word == "off") {
    return Node{Kind::Boolean, "", 0};
  }
  if (word == ".inf" || word == "+.inf" || word == "-.inf") {
    return real_node(word.starts_with('-') ? -HUGE_VAL : HUGE_VAL);
  }
  return word == ".nan" ? std::optional(real_node(NAN)) : std::nullopt;
}

// The name may stand in quotes.
Node symbol_node(std::string_view name) {
  const std::size_t close = name.rfind(name.front());
  if ((name.front() == '"' || name.front() == '\'') && close > 0) {
    name = name.substr(1, close - 1);
    name.remove_prefix(name.starts_with(':') ? 1 : 0);
  }
  return {Kind::Symbol, std::string(name)};
}

// Psych takes the first part for hours even if there are only two, and a sign for that part alone.
Node base_sixty_node(const std::string& numeral) {
  constexpr double largest_exact = 9e15;

  double seconds = 0;
  double unit = 3600;
  for (const auto part : absl::StrSplit(numeral, ':')) {
    seconds += unit * std::strtod(std::string(part).c_str(), nullptr);
    unit /= 60;
  }

  if (numeral.find('.') != std::string::npos) {
    return real_node(seconds);
  }
  return std::abs(seconds) < largest_exact ? Node{Kind::Integer, "", std::llround(seconds)}
                                           : too_large();
}

Node decimal_node(const std::string& numeral) {
  char* end = nullptr;
  const double value = std::strtod(numeral.c_str(), &end);

  if (end != numeral.c_str()) {
    return real_node(value);
  }
  if (numeral.ends_with('.')) {
    return {Kind::String};
  }
  return {Kind::Invalid, fmt::format("invalid value for Float(): \"{}\"",
                                     absl::StrReplaceAll(numeral, {{".", ""}}))};
}

Node integer_node(const std::string& numeral) {
  std::string digits = numeral.substr(numeral.find_first_not_of("+-"));
  int base = digits.starts_with('0') ? 8 : 10;

  if (digits.starts_with("0x") || digits.starts_with("0b")) {
    base = digits[1] == 'x' ? 16 : 2;
    digits.erase(0, 2);
  }
  digits.insert(0, numeral.starts_with('-') ? "-" : "");

  Node node{Kind::Integer};
  const std::errc error =
      std::from_chars(digits.data(), digits.data() + digits.size(), node.number, base).ec;

  if (error == std::errc::invalid_argument) {
    return {Kind::Invalid, fmt::format("invalid value for Integer(): \"{}\"", numeral)};
  }
  return error == std::errc() ? node : too_large();
}

Node classified(const std::string& text) {
  if (const std::optional<Node> word = word_node(text)) {
    return *word;
  }
  if (typed_starts.find(text.front()) == std::string::npos ||
      text.find('\n') != std::string::npos) {
    return {Kind::String};
  }
  if (text.front() == ':') {
    return text.size() > 1 ? symbol_node(std::string_view(text).substr(1)) : Node{Kind::String};
  }
  if (text.size() > longest_number) {
    return {Kind::String};
  }

  static const Patterns patterns;
  std::string numeral = text;
  std::erase_if(numeral, [](char byte) { return byte == '_' || byte == ','; });

  if (patterns.integer.is_found_in(text)) {
    return integer_node(numeral);
  }
  if (patterns.real.is_found_in(text)) {
    return decimal_node(numeral);
  }
  if (patterns.base_sixty.is_found_in(text)) {
    return base_sixty_node(numeral);
  }
  if (patterns.date.is_found_in(text)) {
    return {Kind::Date};
  }
  return {patterns.time.is_found_in(text) ? Kind::Time : Kind::String};
}

// This takes up to so many digits off the text, and whatever stands before them.
std::int64_t take_number(std::string_view& text, std::size_t most_digits = 4) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));

  std::int64_t number = 0;
  const std::string_view digits = text.substr(0, most_digits);
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), number).ptr;

  text.remove_prefix(end - digits.data());
  return number;
}

// A time without a zone is in UTC, and is given in the local zone.
Value time_value(Machine& machine, std::string_view text) {
  constexpr std::size_t fraction_digits = 9;
  constexpr std::int64_t nanoseconds_per_second = 1'000'000'000;

  std::vector<Value> fields{text.starts_with('-') ? -take_number(text) : take_number(text)};
  while (fields.size() < 5) {
    fields.emplace_back(take_number(text));
  }

  std::int64_t nanoseconds = take_number(text) * nanoseconds_per_second;
  if (text.starts_with('.')) {
    std::string fraction(text.substr(1, text.find_first_not_of("0123456789", 1) - 1));
    text.remove_prefix(1 + fraction.size());
    fraction.resize(fraction_digits, '0');
    nanoseconds += std::stoll(fraction);
  }
  fields.push_back(machine.send(nanoseconds, "quo", {nanoseconds_per_second}));

  const Value type = machine.builtin_class("Time");
  if (text.empty() || text.ends_with('Z')) {
    const Value time = machine.send(type, "utc", fields);
    return text.empty() ? machine.send(time, "getlocal") : time;
  }

  const bool is_west = text.find('-') != std::string_view::npos;
  const std::int64_t hours = take_number(text, 2);
  const std::int64_t offset = 60 * (60 * hours + take_number(text, 2));

  fields.emplace_back(is_west && hours > 0 ? -offset : offset);
  return machine.send(type, "new", fields);
}

// What only looks like a date or a time is a string.
Value moment_value(Machine& machine, const Node& node) {
  std::string_view rest = node.text;
  try {
    return node.kind == Kind::Time
               ? time_value(machine, rest)
               : machine.send(machine.builtin_class("Date"), "new",
                              {take_number(rest), take_number(rest), take_number(rest)});
  } catch (const RubyError&) {
    return machine.string(node.text);
  }
}

bool is_digits(const ir::Text::Hole& hole) {
  return std::holds_alternative<plan::Digits>(hole.piece);
}

// Most scalars show by their literals that they are strings on every date.
bool is_surely_string(const ir::Text& text) {
  constexpr std::string_view in_numbers = "0123456789+-.,_: \tabcdefABCDEFxtTZ";
  const std::string_view start = text.literal_before(0);

  const bool may_be_word =
      text.literals().size() <= longest_word && std::ranges::none_of(text.holes(), is_digits);
  const bool may_be_symbol = start.empty() ? !is_digits(text.holes().front()) : start[0] == ':';
  const bool may_be_number =
      (start.empty() || typed_starts.find(start[0]) != std::string::npos) &&
      text.literals().all_of([&](char byte) { return in_numbers.find(byte) != std::string::npos; });

  return !may_be_word && !may_be_symbol && !may_be_number;
}

// A leading zero would make the digits octal.
std::optional<ir::Number> as_decimal(Machine& machine, const ir::Text& text) {
  const std::optional<ir::Number> number = as_number(machine.witness(), text);
  if (!number || !std::ranges::all_of(text.holes(), is_digits)) {
    return std::nullopt;
  }

  const auto width_of = [](const ir::Text::Hole& hole) {
    return std::get<plan::Digits>(hole.piece).width;
  };
  if (text.literals().empty() && text.holes().size() == 1 && width_of(text.holes().front()) <= 1) {
    return number;
  }

  const ir::Text fixed = with_fixed_widths(machine.witness(), text);
  auto length = static_cast<double>(fixed.literals().size());
  for (const ir::Text::Hole& hole : fixed.holes()) {
    length += width_of(hole);
  }

  constexpr double most_digits = 18;
  const bool is_decimal = length <= most_digits &&
                          !machine.witness().less(*number, std::llround(std::pow(10, length - 1)));
  return is_decimal ? number : std::nullopt;
}

// A string needs no table, so every one comes out empty.
Value plain_scalar(Call& call) {
  const Value value = scalar_value(call.machine, typed_scalar(strings::self_string(call)));
  return value.is<String>() ? call.machine.string("") : value;
}

}  // namespace scalars
}  // namespace

Node typed_scalar(std::string text) {
  Node node = scalars::classified(text);
  if (node.text.empty() && node.kind != Node::Kind::Symbol) {
    node.text = std::move(text);
  }
  return node;
}

Value scalar_value(Machine& machine, const Node& node) {
  switch (node.kind) {
    case Node::Kind::Null:
      return {};
    case Node::Kind::Boolean:
      return node.number != 0;
    case Node::Kind::Integer:
      return node.number;
    case Node::Kind::Float:
      return Float{node.number};
    case Node::Kind::Symbol:
      return machine.symbol(node.text);
    case Node::Kind::Date:
    case Node::Kind::Time:
      return scalars::moment_value(machine, node);
    case Node::Kind::Invalid:
      machine.raise("ArgumentError", node.text);
    case Node::Kind::Refused:
      machine.refuse(node.text, "write it as a string in quotes, with no tag");
    default:
      return machine.string(node.text);
  }
}

Value scalar_by_date(Machine& machine, const ir::Text& text) {
  if (holds_secret(machine.algebra().expressions(), text) || scalars::is_surely_string(text)) {
    return machine.string(text);
  }
  if (const std::optional<ir::Number> day = as_date(machine.witness(), text)) {
    return Date{*day};
  }
  if (const std::optional<ir::Number> number = scalars::as_decimal(machine, text)) {
    return *number;
  }

  const Value value =
      strings::lifted(machine, scalars::plain_scalar, Trait::Pure, machine.string(text));
  return value.is<String>() ? machine.string(text) : value;
}

}  // namespace pwc::frontend::pbc::formats
