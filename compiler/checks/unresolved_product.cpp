// A job whose requirement nothing produces never starts, on every date or on some.

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include <fmt/core.h>

#include "compiler/checks/rules.h"
#include "compiler/checks/similar_products.h"
#include "compiler/checks/unmet_needs.h"
#include "compiler/ir/wording.h"
#include "runtime/plan/shape.h"

namespace pwc::checks {
namespace {

using dependencies::Demand;
using dependencies::Supply;
using diagnostics::Diagnostic;

// Needs that reach past the date range leave a gap of about this many days at its ends.
constexpr std::int64_t range_edge_days = 45;

// Only the needs at the mistake's first place count. The text is empty when they are unmet on every
// date on which they are needed.
std::string when_unmet(const Context& context, const Mistake& mistake) {
  const source::Location place = context.place_of_need(mistake.front().user);
  time::DaySet unmet_days;
  time::DaySet needed_days;

  for (const Unmet& unmet : mistake) {
    const Demand& demand = *unmet.demand;
    if (context.place_of_need(unmet.user) != place) {
      continue;
    }
    if (demand.series.entry.span) {
      return "";
    }

    unmet_days |= *unmet.days;
    for (const time::DateRange dates : demand.match->examined) {
      time::DaySet examined(dates);
      examined &= demand.series.daily(context.plan)->days;
      needed_days |= examined;
    }
  }

  const bool is_ever_met = std::ranges::any_of(
      mistake, [](const Unmet& unmet) { return unmet.demand->match->has_links(); });
  return is_ever_met ? ir::describe_days(unmet_days, needed_days, range_edge_days) : "";
}

std::string unresolved_message(const Context& context, const Mistake& mistake) {
  constexpr std::size_t max_named = 2;

  const Demand& first = *mistake.front().demand;
  const source::Location place = context.place_of_need(mistake.front().user);
  std::set<std::string> seen;
  std::vector<std::string> names;

  for (const Unmet& unmet : mistake) {
    const std::string name = in_ticks(context.describe(unmet.demand->series));
    if (context.place_of_need(unmet.user) == place && seen.insert(name).second) {
      names.push_back(name);
    }
  }

  const bool is_partly_met = first.series.entry.span && first.match->has_links();
  const std::string when = when_unmet(context, mistake);
  return fmt::format("nothing produces {}{}{}{}", is_partly_met ? "some of " : "",
                     ir::in_words(names, max_named), when.empty() ? "" : " ", when);
}

// These supplies are the same product on other dates.
std::vector<const Supply*> producers_on_other_dates(const Context& context, const Demand& demand) {
  const plan::Expressions& expressions = context.plan.expressions;
  const std::string skeleton = plan::skeleton_of(expressions, demand.series.entry.text);
  std::vector<const Supply*> supplies;

  for (std::size_t index = 0; index < demand.candidates.size(); ++index) {
    const Supply& supply = context.graph.supplies()[demand.candidates[index]];
    if (demand.match->links[index] ||
        plan::skeleton_of(expressions, supply.series.entry.text) == skeleton) {
      supplies.push_back(&supply);
    }
  }
  return supplies;
}

void note_producers(const Context& context, const std::vector<const Supply*>& supplies,
                    Diagnostic& finding) {
  constexpr std::size_t max_notes = 3;

  struct Producer {
    const Supply* supply = nullptr;
    time::DaySet days;
  };

  const time::DaySet every_day(context.plan.dates);
  std::map<std::pair<std::string_view, source::Location>, Producer> producers;

  for (const Supply* supply : supplies) {
    const auto place = context.order_of(context.place_of_product(supply->makers.front()));
    if (producers.size() < max_notes || producers.contains(place)) {
      const plan::Daily* daily = supply->series.daily(context.plan);
      producers.try_emplace(place, Producer{supply}).first->second.days |=
          daily ? daily->days : every_day;
    }
  }

  for (const auto& [place, producer] : producers) {
    std::string when = ir::describe_days(producer.days, every_day);
    if (!when.empty()) {
      when.insert(0, when.starts_with("except") ? " " : " only ");
    }

    finding.note(place.second, fmt::format("`{}` makes `{}`{}",
                                           context.name_of(producer.supply->makers.front().job),
                                           context.describe(producer.supply->series), when));
  }
}

bool runs_hourly(const Context& context, const dependencies::Series& series) {
  const plan::Daily* daily = series.daily(context.plan);
  return daily != nullptr && daily->period != 0;
}

// The explanation is given, and the result is true, only if all the needs are products whose
// numbers are padded otherwise.
bool explain_padding(const Context& context, const Mistake& mistake, const SimilarProducts& similar,
                     Diagnostic& finding) {
  std::map<std::string, SimilarProducts::Respelling> respellings;

  for (const Unmet& unmet : mistake) {
    const auto respelling = similar.padded_otherwise(*unmet.demand);
    if (!respelling) {
      return false;
    }
    respellings.try_emplace(respelling->needed, *respelling);
  }

  const SimilarProducts::Respelling& first = respellings.begin()->second;
  const SimilarProducts::Respelling& last = respellings.rbegin()->second;
  const source::Location place = context.place_of_product(first.supply->makers.front());
  const bool are_hours = runs_hourly(context, first.supply->series) ||
                         runs_hourly(context, mistake.front().demand->series);

  if (respellings.size() == 1) {
    finding.note(place, fmt::format("{} is spelt {} here, in `{}`", first.needed, first.made,
                                    context.describe(first.supply->series)));
  } else {
    finding.note(place, fmt::format("{}{} to {} are spelt {} to {} here", are_hours ? "hours " : "",
                                    first.needed, last.needed, first.made, last.made));
  }

  finding.help(are_hours ? "write the hour alike in both: `_HH_` has two digits, and `_hour_` is "
                           "not padded"
                         : "pad the number alike in both");
  return true;
}

// The result is true if the product is one of a numbered row, such as the hours, that its producer
// leaves out.
bool explain_numbering(const Context& context, const std::vector<const Supply*>& supplies,
                       Diagnostic& finding) {
  if (supplies.size() < 2) {
    return false;
  }

  finding.note(context.place_of_product(supplies.front()->makers.front()),
               fmt::format("only {} like it are made here, from `{}` to `{}`", supplies.size(),
                           context.describe(supplies.front()->series),
                           context.describe(supplies.back()->series)));
  finding.help("require only those that are made, or make the others too");
  return true;
}

// These are the literal texts between a name's dates and numbers.
std::vector<std::string> fixed_parts_of(const Context& context, plan::TextId text) {
  std::vector<std::string> parts(1);

  for (const char byte : plan::skeleton_of(context.plan.expressions, text)) {
    if (byte == plan::digits_hole || byte == plan::any_hole) {
      parts.emplace_back();
    } else {
      parts.back() += byte;
    }
  }
  return parts;
}

std::string respelt(std::string name, const std::string& part, const std::string& replacement) {
  const std::size_t at = name.find(part);
  return at != std::string::npos ? name.replace(at, part.size(), replacement) : name;
}

// The sources do not write a date as a description does. So there is a fix only if the two names
// differ in one of their fixed parts, and the need then keeps its own dates.
void suggest_name(const Context& context, const Mistake& mistake,
                  const SimilarProducts::Similar& near, Diagnostic& finding) {
  const dependencies::Series& needed = mistake.front().demand->series;
  const std::vector<std::string> written = fixed_parts_of(context, needed.entry.text);
  const std::vector<std::string> made = fixed_parts_of(context, near.supply->series.entry.text);
  const auto [own, other] = std::ranges::mismatch(written, made);

  if (written.size() != made.size() || own == written.end() ||
      !std::equal(own + 1, written.end(), other + 1) || !diagnostics::needs_no_escapes(*own) ||
      !diagnostics::needs_no_escapes(*other) || own->empty() || other->empty()) {
    finding.help(fmt::format("did you mean `{}`?", context.describe(near.supply->series)));
    return;
  }

  std::set<source::Location> places;
  for (const Unmet& unmet : mistake) {
    for (const dependencies::Use user : unmet.demand->users) {
      places.insert(context.place_of_need(user));
    }
  }

  // Needs that agree with each other outweigh a product that nothing requires.
  if (places.size() > 1 && !near.is_needed) {
    finding.help(fmt::format("did you mean `{}` there?",
                             respelt(context.describe(near.supply->series), *other, *own)));
    finding.fix({context.place_of_product(near.supply->makers.front()), *other, *own});
    return;
  }

  finding.help(fmt::format("did you mean `{}`?", respelt(context.describe(needed), *own, *other)));
  finding.fix(*own, *other);
  for (const source::Location place : places) {
    finding.fixes.back().edits.push_back({place, *own, *other});
  }
}

// One `*` stands for all from the first thing that changes from run to run to the last.
std::string pattern_for_need(const Context& context, const Demand& demand) {
  const plan::Shape shape = plan::shape_of(context.plan.expressions, demand.written);
  return fmt::format("{}{}{}", shape.prefix, shape.pieces.empty() ? "" : "*", shape.suffix);
}

void suggest_product(const Context& context, const Mistake& mistake, SimilarProducts& similar,
                     Diagnostic& finding) {
  const Demand& demand = *mistake.front().demand;
  if (const std::optional<plan::JobId> job = similar.job_named_as(demand)) {
    finding.note(context.program.origin(*job).job, "that is the id of this job");
    finding.help("`require` takes products: name one that the job produces");
    return;
  }

  const std::optional<SimilarProducts::Similar> near = similar.nearest(demand);
  if (!near) {
    finding.help(
        "if it is made outside the project, list it under `external_products` in pwc.toml");
    finding.setting({"", "external_products", std::vector{pattern_for_need(context, demand)}});
    return;
  }
  if (explain_numbering(context, similar.numbered_otherwise(demand, *near->supply), finding)) {
    return;
  }

  const std::string name = context.describe(near->supply->series);
  finding.note(
      context.place_of_product(near->supply->makers.front()),
      fmt::format("`{}` is made here{}", name, near->is_needed ? "" : ", and nothing requires it"));
  suggest_name(context, mistake, *near, finding);
}

Diagnostic& report_unresolved(const Context& context, const Mistake& mistake,
                              SimilarProducts& similar, diagnostics::Diagnostics& out) {
  const Unmet& first = mistake.front();
  Diagnostic& finding =
      out.report(diagnostics::rules::unresolved_product, context.place_of_need(first.user),
                 unresolved_message(context, mistake));

  finding.label(fmt::format("for example, `{}` needs `{}`",
                            context.id_of({first.user.job, first.example}),
                            example_name(context, first)));

  // A need in a macro may be wrong because of what the job passes to it.
  if (const source::Location job = context.program.origin(first.user.job).job;
      job.file != finding.location.file) {
    finding.note(job, "the job is declared here");
  }
  note_other_consumers(context, mistake, finding);

  if (const auto producers = producers_on_other_dates(context, *first.demand); !producers.empty()) {
    note_producers(context, producers, finding);
    finding.help("require it only for the dates on which it is made, or make it on the others too");
  } else if (!explain_padding(context, mistake, similar, finding)) {
    suggest_product(context, mistake, similar, finding);
  }
  return finding;
}

// A slip leaves a product of nearly that name which nothing requires.
bool looks_misspelt(const Context& context, const Demand& demand, SimilarProducts& similar) {
  const plan::Expressions& expressions = context.plan.expressions;
  const std::optional<SimilarProducts::Similar> near = similar.nearest(demand);

  return near && !near->is_needed &&
         stem_of(expressions, near->supply->series.entry.text) !=
             stem_of(expressions, demand.series.entry.text);
}

}  // namespace

void check_unresolved_product(const Context& context, diagnostics::Diagnostics& out) {
  // Code that cannot be loaded may make anything, but it must not hide what looks like a slip.
  std::set<std::string> missing = context.program.missing_jobs().products;
  const bool may_be_anything = missing.erase("*") > 0;

  const std::vector<Mistake> mistakes =
      find_unmet_needs(context, Consumers::Batches, MissingNames(missing));
  if (mistakes.empty()) {
    return;
  }

  SimilarProducts similar(context);
  for (const Mistake& mistake : mistakes) {
    if (!may_be_anything) {
      report_unresolved(context, mistake, similar, out);
    } else if (looks_misspelt(context, *mistake.front().demand, similar)) {
      report_unresolved(context, mistake, similar, out)
          .note("this is only a warning, since code that pwc could not read may make it")
          .severity = diagnostics::Severity::Warning;
    }
  }
}

}  // namespace pwc::checks
