#include "compiler/backend/oozie/sla.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "compiler/backend/common/rules.h"
#include "runtime/plan/evaluate.h"

namespace pwc::backend::oozie {
namespace {

constexpr std::string_view current_sla_schema = "uri:oozie:sla:0.2";

// The terms of that schema come in this order.
constexpr auto sla_terms = std::to_array<std::string_view>(
    {"nominal-time", "should-start", "should-end", "max-duration", "alert-events", "alert-contact",
     "notification-msg", "upstream-apps"});

bool has_term(const Markup& sla, std::string_view name) {
  return std::ranges::count(sla.children, name, &Markup::name) > 0;
}

// A term that the SLA lacks is added in its place.
std::string& term_of(Markup& sla, std::string_view name) {
  auto term = std::ranges::find(sla.children, name, &Markup::name);

  if (term == sla.children.end()) {
    const auto comes_later = [&](const Markup& other) {
      return std::ranges::find(sla_terms, other.name) > std::ranges::find(sla_terms, name);
    };
    term =
        sla.children.insert(std::ranges::find_if(sla.children, comes_later), {std::string(name)});
  }
  return term->text;
}

void add_to_term(Markup& sla, std::string_view name, const std::string& item) {
  std::string& list = term_of(sla, name);
  list += list.empty() ? item : "," + item;
}

// The older schema has no events, and leaves them to the server.
void mail_of_end_miss(Markup& sla) {
  if (has_term(sla, "alert-events") &&
      !absl::StrContains(absl::AsciiStrToLower(term_of(sla, "alert-events")), "end_miss")) {
    add_to_term(sla, "alert-events", "end_miss");
  }
}

// The events are shared by all contacts, so those that the source's own have chosen stay.
void add_contacts(Markup& sla, const plan::AlertSettings& alerts) {
  if (alerts.mail.empty()) {
    return;
  }

  if (sla.space == current_sla_schema && !has_term(sla, "alert-contact")) {
    const char* start = has_term(sla, "should-start") ? "start_miss," : "";
    const char* duration = has_term(sla, "max-duration") ? ",duration_miss" : "";
    term_of(sla, "alert-events") = fmt::format("{}end_miss{}", start, duration);
  }
  add_to_term(sla, "alert-contact", literal(absl::StrJoin(alerts.mail, ",")));
}

// The times of an SLA are given in seconds, if they are the same for every action.
struct SlaTimes {
  // The SLA counts from so long after the action's nominal time.
  std::int64_t origin = 0;

  std::int64_t should_start = 0;
  std::int64_t should_end = 0;
};

std::optional<SlaTimes> times_of_own_sla(plan::JobId id, const Context& context) {
  const plan::Plan& plan = context.program.plan();
  const plan::Job& job = plan.jobs[id];
  const plan::Sla& sla = std::get<plan::Action>(job.work).slas.front();
  if (!sla.should_end) {
    return std::nullopt;
  }

  const auto common = [&](std::optional<plan::NumberId> number, bool is_instant) {
    return lower::common_value(plan, job, lower::max_compared_runs, [&](const plan::Moment& run) {
      const std::int64_t value = number ? plan::evaluate(plan.expressions, *number, run) : 0;
      return is_instant ? value - run.time : value;
    });
  };

  const std::optional<std::int64_t> origin = common(sla.nominal_time, true);
  const std::optional<std::int64_t> start = common(sla.should_start, false);
  const std::optional<std::int64_t> end = common(sla.should_end, false);
  return origin && start && end ? std::optional(SlaTimes{*origin, *start, *end}) : std::nullopt;
}

void move_end(Markup& sla, const SlaTimes& times, std::int64_t minutes) {
  // Oozie takes the time between the start and the end for the duration, which is not to shrink.
  if (sla.space == current_sla_schema && has_term(sla, "should-start") &&
      !has_term(sla, "max-duration")) {
    term_of(sla, "max-duration") =
        std::to_string(lower::whole_minutes(times.should_end - times.should_start));
  }
  term_of(sla, "should-end") = std::to_string(minutes);
}

void add_deadline(Markup& sla, std::int64_t deadline, plan::JobId job, const Context& context) {
  // The plan lacks an SLA whose times only a server can work out.
  const ir::Origin& origin = context.program.origin(job);
  const bool is_in_plan = !origin.slas.empty() && origin.slas.front().is_coordinators;
  const source::Location place = is_in_plan ? origin.slas.front().place : origin.job;

  const std::optional<SlaTimes> times = is_in_plan ? times_of_own_sla(job, context) : std::nullopt;
  if (!times) {
    context.cannot_express(place, "a deadline beside the coordinator's own SLA")
        .note("an action has one SLA, and this one keeps no fixed distance from the nominal time")
        .help("leave this job out of `[deadlines]` in pwc.toml");
    return;
  }

  mail_of_end_miss(sla);
  const std::int64_t own = lower::whole_minutes(times->should_end);
  const std::int64_t wanted = lower::whole_minutes(deadline - times->origin);
  if (wanted == own) {
    return;
  }

  if (wanted < own) {
    move_end(sla, *times, wanted);
  }
  context.diagnostics
      .report(diagnostics::rules::weaker_in_target, place,
              "Oozie watches one end for an action, so of this SLA and the job's deadline it gets "
              "the earlier")
      .note(fmt::format("`should-end` is {} minutes by the SLA, and {} by `[deadlines]`", own,
                        wanted));
}

}  // namespace

Markup deadline_sla(std::int64_t minutes, const plan::AlertSettings& alerts) {
  Markup sla = parent("info", {{"nominal-time", "${coord:nominalTime()}"},
                               {"should-end", std::to_string(minutes)}});
  sla.space = current_sla_schema;
  add_contacts(sla, alerts);
  return sla;
}

std::optional<Markup> coordinator_sla(plan::JobId job, const Context& context) {
  const plan::AlertSettings& alerts = context.program.plan().alerts;
  const std::int64_t deadline = context.jobs[job].run_settings.deadline;
  std::optional<Markup> sla = context.program.oozie_sources().coordinators.at(job).sla;

  if (!sla) {
    return deadline > 0 ? std::optional(deadline_sla(lower::whole_minutes(deadline), alerts))
                        : std::nullopt;
  }

  add_contacts(*sla, alerts);
  if (deadline > 0) {
    add_deadline(*sla, deadline, job, context);
  }
  return sla;
}

}  // namespace pwc::backend::oozie
