#include "compiler/frontend/oozie/coordinator/slas.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/coordinator/disabled_alerts.h"
#include "compiler/frontend/oozie/coordinator/time_functions.h"
#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "runtime/support/mail_address.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::oozie::coordinator {
namespace {

using workflow::WrittenSla;

// Oozie fills the job's properties into a coordinator's SLA before it evaluates that. So a
// property may hold an expression, such as `${2 * HOURS}`.
WrittenSla evaluate_own_sla(const xml::Element& info, const ActionFunctions& loud) {
  ApplicationReader reader(loud.reader.submission, loud.reader.configuration);
  reader.held_back.emplace();
  const ActionFunctions functions{
      loud.name, loud.id, loud.processing_zone, loud.inputs, loud.outputs, loud.logic, reader};

  WrittenSla sla = workflow::evaluate_sla(info, [&](const xml::Text& text) {
    EvaluatedText term = reader.evaluate(text, el::Phase::Sla, std::cref(functions));

    if (term.value.is_constant() && term.word().find("${") != std::string::npos) {
      EvaluatedText again =
          reader.evaluate({term.word(), term.origin()}, el::Phase::Sla, std::cref(functions));
      return again.is_known() ? again : term;
    }
    return term;
  });

  sla.obstacle = std::move(reader.obstacle);
  return sla;
}

std::vector<std::string> items_of(const EvaluatedText& list) {
  std::vector<std::string> items = absl::StrSplit(list.word(), ',', absl::SkipWhitespace());
  for (std::string& item : items) {
    absl::StripAsciiWhitespace(&item);
  }
  return items;
}

// A contact may have a name too, as in `Data team <data@example.org>`.
std::string bare_address(const std::string& contact) {
  const std::size_t open = contact.rfind('<');
  return open != std::string::npos && contact.ends_with('>')
             ? contact.substr(open + 1, contact.size() - open - 2)
             : contact;
}

class SlaLowering {
 public:
  SlaLowering(const WrittenSla& written, const ActionFunctions& functions)
      : written_(written),
        zone_(functions.processing_zone),
        reader_(functions.reader),
        program_(reader_.program) {}

  // The result is empty if no limit is left.
  std::optional<plan::Sla> lower(ir::SlaOrigin& origin) {
    const std::optional<ir::Number> nominal_time = read_nominal_time();
    if (!nominal_time) {
      return std::nullopt;
    }

    plan::Sla sla{.step = written_.step, .nominal_time = program_.algebra().store(*nominal_time)};
    read_events(sla);
    read_contacts(sla);

    const auto keep = [&](std::optional<ir::Number> seconds, std::string_view name) {
      if (seconds) {
        origin.limits.push_back(written_.term(name)->origin());
      }
      return seconds ? std::optional(program_.algebra().store(*seconds)) : std::nullopt;
    };

    const std::optional<ir::Number> start = read_seconds("should-start");
    const std::optional<ir::Number> end = read_seconds("should-end");
    sla.should_start = keep(start, "should-start");
    sla.should_end = keep(end, "should-end");

    // Without a `max-duration`, Oozie expects the time from start to end. A run may take longer
    // and still meet both, so that counts only where its miss is asked for.
    if (has_value("max-duration")) {
      const std::optional<ir::Number> duration = read_seconds("max-duration");
      sla.max_duration = keep(duration != ir::Number(0) ? duration : std::nullopt, "max-duration");
    } else if (start && end && sla.mails_duration) {
      sla.max_duration = keep(program_.algebra().subtract(*end, *start), "should-end");
    }
    return origin.limits.empty() ? std::nullopt : std::optional(std::move(sla));
  }

 private:
  bool has_value(std::string_view name) const {
    const EvaluatedText* term = written_.term(name);
    return term != nullptr && (!term->is_known() || term->value.text != ir::Text());
  }

  diagnostics::Diagnostic& warn(const EvaluatedText& term, std::string message) {
    return reader_.report(diagnostics::rules::sla_not_kept, term, std::move(message));
  }

  // The result is false if no plan can hold the term's value. `loss` says what follows from that.
  bool is_static(std::string_view name, std::string_view loss) {
    const EvaluatedText& term = *written_.term(name);

    // Any other reason for an unknown value has its own finding.
    if (!term.is_known() && written_.obstacle && !written_.obstacle->is_reported) {
      warn(term, fmt::format("{}, since a plan cannot express {}", loss, written_.obstacle->what));
    } else if (term.is_known() && term.value.is_deferred()) {
      warn(term, fmt::format("{}, since only a run can tell its `{}`", loss, name));
    }
    return term.is_known() && !term.value.is_deferred();
  }

  std::string shown(const EvaluatedText& term) { return el::shown(program_, term.value.text); }

  // A time that has passed through a property is only text. If that spells the action's own time,
  // give or take, the plan gets the plain sum, which the checks can reason about.
  ir::Number simplified(ir::Number instant, const ir::Text& text) {
    ir::Algebra& algebra = program_.algebra();
    const ir::Number shifted = algebra.add(algebra.run_time(), algebra.evaluate(instant, {}));
    return time_value(program_, shifted, zone_).text == text ? shifted : instant;
  }

  std::optional<ir::Number> read_nominal_time() {
    constexpr std::string_view loss = "pwc-run does not watch this SLA";

    // The schema's check has reported one that is missing.
    const EvaluatedText* term = written_.term("nominal-time");
    if (term == nullptr || !is_static("nominal-time", loss)) {
      return std::nullopt;
    }

    try {
      return simplified(instant_of(program_, term->value), term->value.text);
    } catch (const el::EvaluationError&) {
      warn(*term,
           fmt::format("{}, since its `nominal-time` is not a time: `{}`", loss, shown(*term)))
          .help("Oozie's form is `2025-01-31T09:00Z`, as `${coord:nominalTime()}` gives it");
      return std::nullopt;
    }
  }

  std::optional<ir::Number> seconds_in(const EvaluatedText& minutes) {
    constexpr double max_minutes = 1e9;

    try {
      if (!minutes.value.is_constant()) {
        return program_.algebra().multiply(el::to_integer(program_, minutes.value),
                                           time::seconds_per_minute);
      }
      if (const double count = el::to_double(program_, minutes.value);
          std::abs(count) <= max_minutes) {
        return std::llround(count * time::seconds_per_minute);
      }
      return std::nullopt;
    } catch (const el::EvaluationError&) {
      return std::nullopt;
    } catch (const el::Inexpressible&) {
      return std::nullopt;
    }
  }

  std::optional<ir::Number> read_seconds(std::string_view name) {
    const std::string loss = fmt::format("pwc-run does not watch this `{}`", name);
    const bool is_optional = name != "should-end";

    const EvaluatedText* term = written_.term(name);
    if (term == nullptr || (is_optional && !has_value(name)) || !is_static(name, loss)) {
      return std::nullopt;
    }

    const std::optional<ir::Number> seconds = has_value(name) ? seconds_in(*term) : std::nullopt;
    if (!seconds) {
      warn(*term, fmt::format("{}, since `{}` is not a number of minutes", loss, shown(*term)))
          .help("write the minutes, as in `${2 * HOURS}`");
      return std::nullopt;
    }

    // Schema 0.1 takes a negative number for no limit, and so does any `max-duration`.
    const bool is_negative = seconds->constant().value_or(0) < 0;
    if (is_negative && name != "max-duration" && !written_.info->space.ends_with(":0.1")) {
      warn(*term, fmt::format("{}, since it is negative", loss));
    }
    return is_negative ? std::nullopt : seconds;
  }

  // The result is null if the term is empty or of no use.
  const EvaluatedText* fixed_term(std::string_view name, std::string_view loss) {
    if (!has_value(name) || !is_static(name, loss)) {
      return nullptr;
    }

    const EvaluatedText* term = written_.term(name);
    if (!term->value.is_constant()) {
      warn(*term, fmt::format("{}, since its `{}` changes from run to run", loss, name));
      return nullptr;
    }
    return term;
  }

  // Oozie mails a missed end unless it is told otherwise, and for an event that it does not know.
  void read_events(plan::Sla& sla) {
    const std::vector<std::string> known{"start_miss", "end_miss", "duration_miss",
                                         "start_met",  "end_met",  "duration_met"};

    const EvaluatedText* term = fixed_term("alert-events", "this SLA mails only a missed end");
    sla.mails_end = term == nullptr;

    for (const std::string& item : term != nullptr ? items_of(*term) : std::vector<std::string>()) {
      const std::string event = absl::AsciiStrToLower(item);
      const bool is_known = std::ranges::find(known, event) != known.end();

      sla.mails_start = sla.mails_start || event == "start_miss";
      sla.mails_end = sla.mails_end || event == "end_miss" || !is_known;
      sla.mails_duration = sla.mails_duration || event == "duration_miss";

      if (!is_known) {
        diagnostics::Diagnostic& finding = warn(
            *term, fmt::format("`{}` is no event of an SLA, so it counts as `end_miss`", item));
        if (const std::optional<std::string> meant = support::near_match(event, known)) {
          finding.suggest(item, *meant);
        }
      }
    }
  }

  // Oozie mails none of the other contacts of schema 0.1.
  void read_contacts(plan::Sla& sla) {
    const EvaluatedText* term = fixed_term("alert-contact", "this SLA mails nobody");

    for (const std::string& item : term != nullptr ? items_of(*term) : std::vector<std::string>()) {
      if (std::string address = bare_address(item); support::is_mail_address(address)) {
        sla.contacts.push_back(std::move(address));
      } else {
        warn(*term, fmt::format("`{}` hears of no missed SLA, since it is no mail address", item));
      }
    }
  }

  const WrittenSla& written_;
  const ProcessingZone& zone_;
  ApplicationReader& reader_;
  ir::Program& program_;
};

// A workflow often repeats the SLA of the coordinator or the step that starts it, and one miss is
// one alert or none.
bool repeats(plan::Sla sla, const plan::Sla& starters) {
  sla.is_silent = starters.is_silent;
  return sla == starters;
}

void report_launchers(const WrittenSla& first, ApplicationReader& reader) {
  reader
      .report(diagnostics::rules::sla_not_kept, first.info->location,
              "pwc-run watches no SLA within a workflow that is handed over")
      .note("the launcher runs its actions, so pwc-run cannot tell when one starts or ends");
}

}  // namespace

KeptSlas keep_slas(const xml::Element& action, const std::string& name,
                   const ActionFunctions& functions,
                   const std::vector<workflow::WrittenSla>& of_workflows) {
  KeptSlas kept;

  if (const xml::Element* info = action.find("info")) {
    const WrittenSla written = evaluate_own_sla(*info, functions);
    ir::SlaOrigin origin{.place = info->location, .is_coordinators = true};

    if (std::optional<plan::Sla> sla = SlaLowering(written, functions).lower(origin)) {
      sla->is_silent = read_disabled_alerts(name, functions.reader);
      kept = {{std::move(*sla)}, {std::move(origin)}};
    }
  }

  for (const WrittenSla& written : of_workflows) {
    ir::SlaOrigin origin{written.info->location};
    std::optional<plan::Sla> sla =
        written.is_launchers ? std::nullopt : SlaLowering(written, functions).lower(origin);

    if (sla && (kept.slas.empty() || !repeats(*sla, kept.slas.back()))) {
      kept.slas.push_back(std::move(*sla));
      kept.origins.push_back(std::move(origin));
    }
  }

  const auto unseen = std::ranges::find(of_workflows, true, &WrittenSla::is_launchers);
  if (unseen != of_workflows.end()) {
    report_launchers(*unseen, functions.reader);
  }
  return kept;
}

}  // namespace pwc::frontend::oozie::coordinator
