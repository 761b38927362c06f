#include "compiler/backend/oozie/sla.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "compiler/backend/common/rules.h"
#include "compiler/lower/slas.h"

namespace pwc::backend::oozie {
namespace {

constexpr std::string_view current_sla_schema = "uri:oozie:sla:0.2";

// The terms of that schema come in this order.
constexpr auto sla_terms = std::to_array<std::string_view>(
    {"nominal-time", "should-start", "should-end", "max-duration", "alert-events", "alert-contact",
     "notification-msg", "upstream-apps"});

bool has_term(const Markup& sla, std::string_view name) {
  const auto term = std::ranges::find(sla.children, name, &Markup::name);
  return term != sla.children.end() && !term->text.empty();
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

// All contacts share the events, so those that the source has chosen for its own stay.
void add_contacts(Markup& sla, const plan::AlertSettings& alerts) {
  if (alerts.mail.empty()) {
    return;
  }

  if (sla.space == current_sla_schema && !has_term(sla, "alert-contact")) {
    const char* start = has_term(sla, "should-start") ? "start_miss," : "";
    const char* duration = has_term(sla, "max-duration") ? ",duration_miss" : "";
    term_of(sla, "alert-events") = fmt::format("{}end_miss{}", start, duration);
  }

  std::string& contacts = term_of(sla, "alert-contact");
  contacts += (contacts.empty() ? "" : ",") + literal(absl::StrJoin(alerts.mail, ","));
}

// A coordinator's own SLA is in the plan too, unless only a server can work out its times.
struct OwnSla {
  const plan::Sla* planned = nullptr;
  source::Location place;
};

OwnSla own_sla_of(plan::JobId job, const ir::Program& program) {
  const ir::Origin& origin = program.origin(job);
  if (origin.slas.empty() || !origin.slas.front().is_coordinators) {
    return {nullptr, origin.job};
  }

  const auto& action = std::get<plan::Action>(program.plan().jobs[job].work);
  return {&action.slas.front(), origin.slas.front().place};
}

void move_end(Markup& sla, const lower::SlaTimes& times, std::int64_t minutes) {
  // Oozie takes the time between the start and the end for the duration, which is not to shrink.
  if (sla.space == current_sla_schema && times.should_start && !has_term(sla, "max-duration")) {
    term_of(sla, "max-duration") =
        std::to_string(lower::whole_minutes(times.should_end - *times.should_start));
  }
  term_of(sla, "should-end") = std::to_string(minutes);
}

void add_deadline(Markup& sla, const OwnSla& own, std::int64_t deadline, const Context& context) {
  const std::optional<lower::SlaTimes> times =
      own.planned != nullptr
          ? lower::fixed_times_of(context.program.plan().expressions, *own.planned)
          : std::nullopt;
  if (!times) {
    context.cannot_express(own.place, "a deadline beside the coordinator's own SLA")
        .note("an action has one SLA, and this one keeps no fixed distance from the nominal time")
        .help("leave this job out of `[deadlines]` in pwc.toml");
    return;
  }

  const std::int64_t by_sla = lower::whole_minutes(times->should_end);
  const std::int64_t by_deadline = lower::whole_minutes(deadline - times->origin);
  if (by_deadline < by_sla) {
    move_end(sla, *times, by_deadline);
  }

  if (by_deadline != by_sla) {
    context.diagnostics
        .report(diagnostics::rules::weaker_in_target, own.place,
                "Oozie watches only the earlier of this SLA's end and the job's deadline")
        .note(fmt::format("`should-end` is {} minutes by the SLA, and {} by `[deadlines]`", by_sla,
                          by_deadline));
  }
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

  const OwnSla own = own_sla_of(job, context.program);
  if (!alerts.mail.empty() && has_term(*sla, "alert-contact") && own.planned != nullptr &&
      !own.planned->mails_end) {
    context.diagnostics
        .report(diagnostics::rules::weaker_in_target, own.place,
                "Oozie tells `mail` in `[alerts]` of no failure or missed end of this job")
        .help("add `end_miss` to `alert-events`, which all the contacts of an SLA share");
  }

  add_contacts(*sla, alerts);
  if (deadline > 0) {
    add_deadline(*sla, own, deadline, context);
  }
  return sla;
}

}  // namespace pwc::backend::oozie
