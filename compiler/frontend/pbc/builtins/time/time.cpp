#include "compiler/frontend/pbc/builtins/time/time.h"

#include "compiler/frontend/pbc/builtins/time/methods.h"

namespace pwc::frontend::pbc {
namespace {

void refuse_active_support(MethodTable& methods) {
  methods.refuse("beginning_of_month at_beginning_of_month end_of_month at_end_of_month all_month",
                 "Patriot does not load ActiveSupport's dates: use `to_start_of_month(_date_)`, "
                 "`to_end_of_month(_date_)` or `Date.new(date.year, date.month, -1)`");
  methods.refuse(
      "beginning_of_week at_beginning_of_week end_of_week at_end_of_week all_week",
      "Patriot does not load ActiveSupport's dates: a Date's Monday is `date - (date.cwday - 1)`");
  methods.refuse(
      "beginning_of_year end_of_year beginning_of_quarter end_of_quarter beginning_of_day "
      "end_of_day beginning_of_hour end_of_hour midnight change",
      "Patriot does not load ActiveSupport's dates: use `Date.new` or `Time.local` with the fields "
      "that you want");
  methods.refuse(
      "yesterday tomorrow ago since advance days_ago days_since weeks_ago weeks_since months_ago "
      "months_since years_ago years_since last_week next_week prev_week last_month last_year",
      "Patriot does not load ActiveSupport's dates: add days to a Date (`date - 7`), months with "
      "`date << 1`, or seconds to a Time");
  methods.refuse("on_weekend? on_weekday?",
                 "Patriot does not load ActiveSupport's dates: use `saturday?` and `sunday?`");
  methods.refuse("in_time_zone",
                 "Patriot does not load ActiveSupport's zones: use `time.getlocal('+09:00')`");
  methods.refuse("to_fs to_formatted_s",
                 "Patriot does not load ActiveSupport's formats: use `strftime`");
}

}  // namespace

void add_time(Library& library) {
  for (const std::string_view name : {"Date", "Time"}) {
    BuiltinClass& type = library.define_class(name);
    type.includes.emplace_back("Comparable");

    type.class_methods.refuse(
        "now today current yesterday tomorrow zone",
        "a plan holds for every date, so compiling reads no clock: use `Date.parse(_date_)` or "
        "`@target_datetime`");
    refuse_active_support(type.methods);
  }

  library.define_class("DateTime").parent = "Date";
  library.define_class("Date::Error").parent = "ArgumentError";

  dates::add_parts(library);
  dates::add_formats(library);
  dates::add_date(library);
  dates::add_time_methods(library);
  dates::add_constructors(library);
  dates::add_readers(library);
  dates::add_date_util(library);
}

}  // namespace pwc::frontend::pbc
