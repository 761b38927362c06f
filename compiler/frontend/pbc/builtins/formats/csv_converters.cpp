#include "compiler/frontend/pbc/builtins/formats/csv_converters.h"

#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "compiler/frontend/pbc/builtins/formats/methods.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "runtime/support/text.h"

namespace pwc::frontend::pbc::formats {
namespace {
namespace converting {

constexpr const char* date_pattern = R"(\A(\d{4}-\d\d-\d\d|(\w+,?\s+)?\w+\s+\d\d?,?\s+\d{2,4})\z)";
constexpr const char* time_pattern =
    R"(\A(\d{4}-\d\d-\d\d(\s\d\d:\d\d:\d\d|T\d\d:\d\d(:\d\d(\.\d+)?([-+]\d\d:\d\d|Z)?)?)?)"
    R"(|(\w+,?\s+)?\w+\s+\d\d?\s+\d\d?:\d\d?:\d\d?,?\s+\d{2,4})\z)";

// Ruby's own test raises, which would take too long for all the words and dates of a large file.
bool is_surely_no_number(const ir::Text& field, std::string_view type) {
  const std::string_view start = support::trimmed(field.literal_before(0));
  const std::size_t dash = start.find('-', 1);

  return (!start.empty() && start.find_first_of("0123456789+-.") != 0) ||
         (dash != start.npos && start[dash - 1] != 'e' && start[dash - 1] != 'E') ||
         (type == "Integer" && start.find('.') != start.npos);
}

Value as_number(Machine& machine, const Value& field, std::string_view type) {
  if (is_surely_no_number(expect_text(machine, field), type)) {
    return field;
  }

  Hash& options = machine.hash();
  options.store(machine, machine.symbol("exception"), false);

  Call call{machine, machine.builtin_class("Kernel"), type, {field, options}, nullptr, true};
  const Value number = machine.send(call);
  return number.is_nil() ? field : number;
}

Value as_moment(Machine& machine, const Value& field, std::string_view type, const char* pattern) {
  const Value regexp =
      machine.send(machine.builtin_class("Regexp"), "new", {machine.string(pattern)});
  if (!machine.send(regexp, "match?", {field}).is_truthy()) {
    return field;
  }

  try {
    return machine.send(machine.builtin_class(type), "parse", {field});
  } catch (const RubyError&) {
    return field;
  }
}

// Only the letters and digits of ASCII stay, with `_` for each run of blanks.
Value as_symbol(Machine& machine, const Value& header) {
  std::string name = absl::AsciiStrToLower(expect_word(machine, header));
  std::erase_if(name, [](unsigned char byte) {
    return !absl::ascii_isalnum(byte) && !absl::ascii_isspace(byte) && byte != '_';
  });

  return machine.symbol(
      absl::StrJoin(absl::StrSplit(name, absl::ByAnyChar(" \t\r\n\f\v"), absl::SkipEmpty()), "_"));
}

Value by_name(Machine& machine, const std::string& name, Value field) {
  const auto applies = [&](std::string_view own, bool is_numeric) {
    return field.is<String>() &&
           (name == own || (name == "all" && own != "date") || (is_numeric && name == "numeric"));
  };

  if (name == "downcase" || name == "symbol") {
    return name == "symbol" ? as_symbol(machine, field) : machine.send(field, "downcase");
  }
  if (name != "date" && name != "date_time" && name != "integer" && name != "float" &&
      name != "numeric" && name != "all") {
    machine.raise("ArgumentError", "CSV has no converter :" + name);
  }

  field = applies("date", false) ? as_moment(machine, field, "Date", date_pattern) : field;
  field = applies("date_time", false) ? as_moment(machine, field, "DateTime", time_pattern) : field;
  field = applies("integer", true) ? as_number(machine, field, "Integer") : field;
  return applies("float", true) ? as_number(machine, field, "Float") : field;
}

Value by_proc(Machine& machine, Proc& converter, const Value& field,
              const std::vector<Value>& place) {
  // `&:strip` and the like have no arity here.
  if (converter.arity() == 1 || converter.function == nullptr) {
    return machine.call(converter, {field});
  }

  auto& info = machine.make<Instance>(&machine.builtin_class("CSV::FieldInfo"));
  info.set("index", place[0]);
  info.set("line", place[1]);
  info.set("header", place[2]);
  return machine.call(converter, {field, info});
}

Value part_of_info(Call& call) {
  return call.receiver<Instance>().get(call.name);
}

}  // namespace converting
}  // namespace

Value converted_field(Machine& machine, const Value& converters, Value field,
                      const std::vector<Value>& place) {
  const std::vector<Value> all =
      converters.is<Array>() ? converters.as<Array>()->items(machine) : std::vector{converters};

  for (const Value& converter : all) {
    if (auto* proc = converter.as<Proc>()) {
      field = converting::by_proc(machine, *proc, field, place);
    } else if (field.is<String>()) {
      field = converting::by_name(machine, expect_word(machine, converter), field);
    }

    if (!field.is<String>()) {
      break;
    }
  }
  return field;
}

void add_csv_converters(Library& library) {
  library.define_class("CSV::FieldInfo")
      .methods.add({{"index line header", converting::part_of_info, 0}});
  library.refuse("CSV::Converters CSV::HeaderConverters CSV::DEFAULT_OPTIONS",
                 "pass the option in the call, with a lambda for a converter of your own");
}

}  // namespace pwc::frontend::pbc::formats
