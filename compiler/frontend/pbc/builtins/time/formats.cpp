// These methods print a Date, a DateTime or a Time.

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
      {"to_s iso8601 xmlschema", date_to_s},
      {"rfc3339", timestamp},
      {"inspect", date_inspect},
  });
  date.refuse("jisx0301", "pwc has no Japanese eras: use `strftime`");

  library.define_class("DateTime")
      .methods.add({
          {"to_s", timestamp},
          {"iso8601 xmlschema rfc3339", timestamp, {0, 1}},
      });

  time.add({
      {"strftime", format_by_pattern, 1},
      {"to_s", time_to_s},
      {"inspect", time_inspect},
      {"iso8601 xmlschema", timestamp, {0, 1}},
  });
}

}  // namespace pwc::frontend::pbc::dates
