#include "compiler/frontend/pbc/builtins/time/time.h"

#include "compiler/frontend/pbc/builtins/time/methods.h"

namespace pwc::frontend::pbc {
namespace {

void refuse_clock(BuiltinClass& type) {
  type.class_methods.refuse(
      "now today current",
      "a plan holds for every date, so compiling reads no clock: use `Date.parse(_date_)` or "
      "`@target_datetime`");
  type.class_methods.refuse(
      "yesterday tomorrow",
      "a plan holds for every date, so compiling reads no clock: call it on the run's date, "
      "`Date.parse(_date_)`");
  type.methods.refuse(
      "today? yesterday? tomorrow? prev_day? next_day? past? future?",
      "a plan holds for every date, so compiling reads no clock: compare with the run's date, "
      "`Date.parse(_date_)`");
}

void refuse_active_support(BuiltinClass& type) {
  type.class_methods.refuse("zone zone= use_zone find_zone",
                            "`Time.local` and `Time.parse` are in the `zone` of pwc.toml");
  type.methods.refuse("in_time_zone",
                      "`to_time.getlocal` is in the `zone` of pwc.toml, and "
                      "`to_time.getlocal('+09:00')` at an offset");
  type.class_methods.refuse("beginning_of_week beginning_of_week=",
                            "weeks start on Monday: name another day in each call, as in "
                            "`beginning_of_week(:sunday)`");
}

}  // namespace

void add_time(Library& library) {
  for (const std::string_view name : {"Date", "Time"}) {
    BuiltinClass& type = library.define_class(name);
    type.includes.emplace_back("Comparable");
    refuse_clock(type);
    refuse_active_support(type);
  }

  library.define_class("DateTime").parent = "Date";
  library.define_class("Date::Error").parent = "ArgumentError";
  library.refuse("Date::DATE_FORMATS Time::DATE_FORMATS", "give the format to `strftime`");

  dates::add_parts(library);
  dates::add_formats(library);
  dates::add_date(library);
  dates::add_time_methods(library);
  dates::add_constructors(library);
  dates::add_readers(library);
  dates::add_date_util(library);
  dates::add_durations(library);
  dates::add_periods(library);
  dates::add_shifts(library);
}

}  // namespace pwc::frontend::pbc
