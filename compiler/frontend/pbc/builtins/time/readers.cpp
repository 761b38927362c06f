// These class methods make a Date, a DateTime or a Time from a text.

#include <algorithm>
#include <string>

#include "compiler/frontend/pbc/builtins/time/methods.h"
#include "compiler/frontend/pbc/builtins/time/parse.h"
#include "compiler/frontend/pbc/builtins/time/zones.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/lift.h"
#include "compiler/frontend/pbc/ruby/protocols.h"

namespace pwc::frontend::pbc::dates {
namespace {

enum class ResultClass : std::uint8_t { Date, DateTime, Time };

constexpr std::size_t longest_free_text = 128;

// `complaint` is Time's message for no fields.
Value made_of(const Call& call, ResultClass made, const std::optional<Fields>& fields,
              ir::Text (*complaint)(const Call&)) {
  Machine& machine = call.machine;

  if (!fields) {
    if (made == ResultClass::Time) {
      machine.raise("ArgumentError", complaint(call));
    }
    raise_invalid_date(machine);
  }

  if (made == ResultClass::Date) {
    return make_date(machine, *fields);
  }
  return made == ResultClass::Time ? make_time(machine, *fields) : make_date_time(machine, *fields);
}

ir::Text no_information(const Call& call) {
  return "no time information in " + inspect(call.machine, call[0]);
}

ir::Text no_match(const Call& call) {
  return "invalid date or strptime format - `" + call.text(0) + "' `" + call.text(1) + "'";
}

ir::Text no_timestamp(const Call& call) {
  return "invalid xmlschema format: " + inspect(call.machine, call[0]);
}

void expect_plain_call(const Call& call, std::size_t arguments) {
  if (call.size() > arguments || call.block != nullptr) {
    call.machine.refuse("pwc's `" + std::string(call.name) + "` takes no options and no block",
                        "give it a whole date, with a year of four digits");
  }
}

Value read_freely(Call& call, ResultClass made) {
  Machine& machine = call.machine;

  // Saying that years of two digits are to be completed only repeats the default.
  expect_plain_call(call, made != ResultClass::Time && call[1].is_truthy() ? 2 : 1);

  if (made == ResultClass::Date) {
    if (const std::optional<Number> day = as_date(machine.witness(), call.text(0))) {
      return to_date(machine, *day);
    }
  }

  Scanner scanner(machine, call.text(0));
  if (const std::size_t size = scanner.shape().size(); size > longest_free_text) {
    machine.raise("ArgumentError",
                  "string length (" + std::to_string(size) + ") exceeds the limit 128");
  }

  // Time does not look at a week.
  const std::optional<Fields> fields = parse_freely(scanner);
  if (made == ResultClass::Time && fields && fields->week) {
    refuse_incomplete(machine);
  }
  return made_of(call, made, fields, no_information);
}

Value read_by_format(Call& call, ResultClass made) {
  expect_plain_call(call, 2);

  const char* usual = made == ResultClass::Date ? "%F" : "%FT%T%z";
  Scanner scanner(call.machine, call.text(0));
  const std::optional<Fields> fields =
      parse_by_format(scanner, call.size() > 1 ? call.string(1) : usual);

  // Time leaves a week date to Date, and so loses the time of day.
  if (made == ResultClass::Time && fields && fields->week_year && !fields->year) {
    return call.machine.send(make_date(call.machine, *fields), "to_time");
  }
  return made_of(call, made, fields, no_match);
}

bool is_iso_date(std::string_view shape) {
  const std::size_t mark = std::min(shape.find('T'), shape.size());
  const std::string_view date = shape.substr(0, mark);
  const std::string_view time = shape.substr(mark);

  if (date == "00000000") {
    return time.empty() || time.starts_with("T0000");
  }
  return (date == "0000-00-00" || date == "0000-000" || date == "0000-W00-0") &&
         (time.empty() || time.starts_with("T00:00"));
}

Value read_iso(Call& call, ResultClass made) {
  expect_plain_call(call, 1);

  Scanner scanner(call.machine, call.text(0));
  scanner.take_spaces();

  std::string shape = upper_case(scanner.shape());
  shape.erase(shape.find_last_not_of(" \t\n\v\f\r") + 1);

  const bool is_foreign =
      shape.empty() || shape.find_first_not_of("0-+:.,TWZ") != std::string::npos;
  if (is_foreign || (made == ResultClass::Time && !shape.starts_with("0000-00-00T00:00:00"))) {
    return made_of(call, made, std::nullopt, no_timestamp);
  }

  if (!is_iso_date(shape)) {
    call.machine.refuse("pwc does not read this form of ISO 8601", "give its format to `strptime`");
  }
  return made_of(call, made, parse_freely(scanner), no_timestamp);
}

// Reading the shape of such a text would pin a table, which has another entry for nearly every day.
bool is_tabulated(const Machine& machine, const ir::Text& text) {
  return std::ranges::any_of(text.holes(), [&](const ir::Text::Hole& hole) {
    const auto* choice = std::get_if<plan::Choice>(&hole.piece);
    return choice != nullptr &&
           machine.algebra().expressions().options[choice->options].size() > month_names.size();
  });
}

template <Value (*read)(Call&, ResultClass), ResultClass made>
Value reader(Call& call) {
  const Function plain = [](Call& constants) { return read(constants, made); };

  if (!is_tabulated(call.machine, call.text(0))) {
    return plain(call);
  }
  call.self = {};
  return lift(call, plain);
}

// The second argument says whether a time without a zone is in UTC, and is wanted in it.
Value read_time_or_nil(Call& call, ResultClass /*made*/) {
  Scanner scanner(call.machine, call.text(0));
  std::optional<Fields> fields = parse_freely(scanner);
  if (!fields) {
    return {};
  }

  const bool is_utc = call[1].is_truthy();
  if (is_utc && fields->zone.empty()) {
    fields->zone = "UTC";
  }
  return call.machine.send(make_time(call.machine, *fields), is_utc ? "utc" : "localtime");
}

// ActiveSupport lets a String read itself.
Value string_to_time(Call& call) {
  const bool is_utc = is_equal(call.machine, call[0], call.machine.symbol("utc"));
  call.arguments = {call.self, is_utc};
  return reader<read_time_or_nil, ResultClass::Time>(call);
}

template <ResultClass made>
Value string_to_date(Call& call) {
  if (call.machine.send(call.self, "blank?").is_truthy()) {
    return {};
  }
  call.arguments = {call.self};
  return reader<read_freely, made>(call);
}

template <ResultClass made>
void add_readers_of(MethodTable& methods) {
  methods.add({
      {"parse", reader<read_freely, made>, {1, 3}},
      {"strptime", reader<read_by_format, made>, {made == ResultClass::Time ? 2 : 1, 3}},
      {"iso8601", reader<read_iso, made>, {1, 2}},
  });
  methods.refuse("rfc2822 rfc822 httpdate", "use `parse` or `strptime`");
}

}  // namespace

void add_readers(Library& library) {
  MethodTable& date = library.define_class("Date").class_methods;
  MethodTable& time = library.define_class("Time").class_methods;

  add_readers_of<ResultClass::Date>(date);
  add_readers_of<ResultClass::DateTime>(library.define_class("DateTime").class_methods);
  add_readers_of<ResultClass::Time>(time);

  date.refuse(
      "rfc3339 xmlschema jisx0301 _parse _strptime _iso8601 _rfc3339 _xmlschema _rfc2822 _rfc822 "
      "_httpdate _jisx0301 _load",
      "use `parse`, `iso8601` or `strptime`");

  time.add({{"xmlschema", reader<read_iso, ResultClass::Time>, 1}});
  time.refuse("zone_offset", "use `utc_offset` of a Time in that zone");

  library.define_class("String").methods.add({
      {"to_date", string_to_date<ResultClass::Date>},
      {"to_datetime", string_to_date<ResultClass::DateTime>},
      {"to_time", string_to_time, {0, 1}},
  });
}

}  // namespace pwc::frontend::pbc::dates
