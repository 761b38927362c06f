#include "compiler/frontend/pbc/dsl/start_time.h"

#include <charconv>

#include <fmt/core.h>

#include "compiler/frontend/pbc/partial/example.h"
#include "compiler/frontend/pbc/partial/text_rules.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/rules/rules.h"

namespace pwc::frontend::pbc {
namespace {

const ir::Text& text_of_setting(Machine& machine, const Job& job, std::string_view attribute) {
  machine.place = job.place_of(attribute);

  const Value value = job.get("@" + std::string(attribute));
  if (!value.is<String>()) {
    machine.fail(diagnostics::rules::invalid_job,
                 fmt::format("`{}` takes a string, not {}", attribute, type_name(machine, value)),
                 value.is<Date>() ? "add `.to_s`" : "");
  }
  return value.as<String>()->text;
}

// A time is written H, H:MM or H:MM:SS, and may go up to 24:00:00.
std::optional<std::int64_t> parse_time_of_day(std::string_view text) {
  std::int64_t seconds = 0;

  for (const std::int64_t unit :
       {time::seconds_per_hour, time::seconds_per_minute, std::int64_t{1}}) {
    unsigned field = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), field);
    if (error != std::errc() || field >= 60) {
      return std::nullopt;
    }

    seconds += field * unit;
    if (end == text.end()) {
      return seconds <= time::seconds_per_day ? std::optional(seconds) : std::nullopt;
    }
    if (*end != ':') {
      return std::nullopt;
    }
    text = {end + 1, text.end()};
  }
  return std::nullopt;
}

std::int64_t time_of_day(Machine& machine, const Job& job) {
  const std::string text = machine.witness().pin(text_of_setting(machine, job, "start_after"));

  const std::optional<std::int64_t> seconds = parse_time_of_day(text);
  if (!seconds) {
    machine.fail(diagnostics::rules::invalid_job, fmt::format("`{}` is not a time of day", text),
                 "write HH:MM:SS, up to 24:00:00; `exec_date` chooses the day");
  }
  return *seconds;
}

ir::Number execution_day(Machine& machine, Job& job) {
  const ir::Text& text = text_of_setting(machine, job, "exec_date");
  if (const std::optional<ir::Number> day = as_date(machine.witness(), text)) {
    return *day;
  }

  try {
    if (const Value date = machine.send(job, "to_date_obj", {machine.string(text)});
        date.is<Date>()) {
      return date.as<Date>()->day;
    }
  } catch (const RubyError&) {
    machine.place = job.place_of("exec_date");
  }
  machine.fail(diagnostics::rules::invalid_job,
               fmt::format("`{}` is not a date", Example(machine.witness(), text)),
               "write YYYY-MM-DD");
}

ir::Number next_day(Machine& machine, Job& job) {
  const Value date = machine.send(job, "_date_");
  const std::optional<ir::Number> day = as_date(machine.witness(), expect_text(machine, date));
  if (!day) {
    machine.raise("TypeError", "_date_ is not a date");
  }
  return machine.algebra().add(*day, 1);
}

}  // namespace

std::optional<ir::Number> start_time_of(Machine& machine, Job& job) {
  const bool has_time = !job.get("@start_after").is_nil();
  const bool has_day = !job.get("@exec_date").is_nil();
  if (!has_time && !has_day) {
    return std::nullopt;
  }

  ir::Algebra& algebra = machine.algebra();
  const ir::Number day = has_day ? execution_day(machine, job) : next_day(machine, job);
  return algebra.add(algebra.multiply(day, time::seconds_per_day),
                     has_time ? time_of_day(machine, job) : 0);
}

}  // namespace pwc::frontend::pbc
