// These methods print a Date, a DateTime or a Time.

#include <algorithm>
#include <array>
#include <string>

#include "compiler/frontend/pbc/builtins/time/clock.h"
#include "compiler/frontend/pbc/builtins/time/methods.h"
#include "compiler/frontend/pbc/builtins/time/strftime.h"

namespace pwc::frontend::pbc::dates {
namespace {

Value printed(const Call& call, const ir::Text& format) {
  return call.machine.string(format_moment(call.machine, call.self, format));
}

bool is_in_utc(const Call& call) {
  return is_time(call.self) && call.receiver<Time>().kind == Time::Kind::Utc;
}

Value date_to_s(Call& call) {
  return call.machine.string(call.machine.texts().date(day_of(call.machine, call.self)));
}

Value timestamp(Call& call) {
  const std::int64_t places = call.size() > 0 ? call.integer(0) : 0;
  const std::string fraction = places > 0 ? ".%" + std::to_string(places) + "N" : "";

  return printed(call, "%FT%T" + fraction + (is_in_utc(call) ? "Z" : "%:z"));
}

Value format_by_pattern(Call& call) {
  if (call.size() > 0) {
    return printed(call, call.text(0));
  }
  return call.self.is<Date>() ? date_to_s(call) : timestamp(call);
}

Value time_to_s(Call& call) {
  return printed(call, is_in_utc(call) ? "%F %T UTC" : "%F %T %z");
}

Value time_inspect(Call& call) {
  std::string fraction = call.machine.witness().pin(format_moment(call.machine, call.self, ".%N"));
  fraction.erase(fraction.find_last_not_of(".0") + 1);

  return printed(call, "%F %T" + fraction + (is_in_utc(call) ? " UTC" : " %z"));
}

Value date_inspect(Call& call) {
  Machine& machine = call.machine;
  ir::Algebra& algebra = machine.algebra();
  ir::Texts& texts = machine.texts();

  const Number instant = instant_of(machine, call.self);
  const Number offset = offset_of(machine, call.self);
  const ir::Text in_utc = texts.digits(algebra.add(algebra.day_of(instant), epoch_julian_day)) +
                          "j," + texts.digits(algebra.modulo(instant, time::seconds_per_day)) +
                          "s," + texts.digits(nanoseconds_of(call.self)) + "n";
  const ir::Text sign = machine.witness().less(offset, 0) ? "" : "+";

  const char* format = call.self.is<Date>() ? "#<Date: %F" : "#<DateTime: %FT%T%:z";
  return machine.string(format_moment(machine, call.self, format) + " ((" + in_utc + ")," + sign +
                        texts.digits(offset) + "s," + texts.digits(reform_julian_day) + "j)>");
}

Value c_time(Call& call) {
  return printed(call, "%c");
}

Value mail_date(Call& call) {
  if (is_date(call.self)) {
    return printed(call, "%a, %-d %b %Y %T %z");
  }
  return printed(call, is_in_utc(call) ? "%a, %d %b %Y %T -0000" : "%a, %d %b %Y %T %z");
}

Value http_date(Call& call) {
  call.self = at_instant(call.machine, {Time::Kind::Utc}, {instant_of(call.machine, call.self)});
  return printed(call, "%a, %d %b %Y %T GMT");
}

// ActiveSupport names these formats. A Date lacks some, and `{}` stands for a day such as "21st".
struct NamedFormat {
  std::string_view name;
  std::string_view of_date;
  std::string_view of_time;
};

constexpr auto named_formats = std::to_array<NamedFormat>({
    {"db", "%F", "%F %T"},
    {"inspect", "%F", "%F %T.%9N %z"},
    {"number", "%Y%m%d", "%Y%m%d%H%M%S"},
    {"usec", "", "%Y%m%d%H%M%S%6N"},
    {"nsec", "", "%Y%m%d%H%M%S%9N"},
    {"time", "", "%H:%M"},
    {"short", "%d %b", "%d %b %H:%M"},
    {"long", "%B %d, %Y", "%B %d, %Y %H:%M"},
    {"long_ordinal", "%B {}, %Y", "%B {}, %Y %H:%M"},
    {"rfc822", "%d %b %Y", "%a, %d %b %Y %T %z"},
});

ir::Text ordinal_day_of(const Call& call) {
  std::vector<ir::Text> endings(32, "th");
  endings[1] = endings[21] = endings[31] = "st";
  endings[2] = endings[22] = "nd";
  endings[3] = endings[23] = "rd";

  const Number day = call.machine.algebra().day_of_month(day_of(call.machine, call.self));
  return call.machine.texts().digits(day) + call.machine.texts().choice(day, endings);
}

// A name that is not known gives the usual text.
template <Function usual>
Value in_named_format(Call& call) {
  const std::string name = call[0].is<Symbol>() ? call.word(0) : "";
  call.arguments.clear();
  if (name == "iso8601") {
    return format_by_pattern(call);
  }

  const auto* found = std::ranges::find(named_formats, name, &NamedFormat::name);
  if (found == named_formats.end() || (call.self.is<Date>() && found->of_date.empty())) {
    return usual(call);
  }

  const std::string format(call.self.is<Date>() ? found->of_date : found->of_time);
  const std::size_t gap = format.find("{}");
  if (gap == std::string::npos) {
    return printed(call, format);
  }
  return call.machine.string(format_moment(call.machine, call.self, format.substr(0, gap)) +
                             ordinal_day_of(call) +
                             format_moment(call.machine, call.self, format.substr(gap + 2)));
}

}  // namespace

void add_formats(Library& library) {
  MethodTable& date = library.define_class("Date").methods;
  MethodTable& time = library.define_class("Time").methods;

  for (MethodTable* methods : {&date, &time}) {
    methods->add({
        {"ctime asctime", c_time},
        {"rfc2822 rfc822", mail_date},
        {"httpdate", http_date},
    });
  }

  date.add({
      {"strftime", format_by_pattern, {0, 1}},
      {"to_s to_fs to_formatted_s", in_named_format<format_by_pattern>, {0, 1}},
      {"iso8601 xmlschema", date_to_s},
      {"rfc3339", timestamp},
      {"inspect", date_inspect},
  });
  date.refuse("jisx0301", "pwc has no Japanese eras: use `strftime`");

  library.define_class("DateTime")
      .methods.add({
          {"iso8601 xmlschema rfc3339", timestamp, {0, 1}},
      });

  time.add({
      {"strftime", format_by_pattern, 1},
      {"to_s to_fs to_formatted_s", in_named_format<time_to_s>, {0, 1}},
      {"inspect", time_inspect},
      {"iso8601 xmlschema rfc3339", timestamp, {0, 1}},
  });
}

}  // namespace pwc::frontend::pbc::dates
