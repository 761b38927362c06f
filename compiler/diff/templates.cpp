#include "compiler/diff/templates.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include "compiler/dependencies/series.h"
#include "compiler/diff/fields.h"
#include "compiler/ir/wording.h"
#include "runtime/plan/direct_start.h"

namespace pwc::diff {
namespace {

using Strings = std::vector<std::string>;

// This is a field of one template, with the means to read it.
struct FieldView {
  const LineReader& reader;
  const Field& field;

  std::vector<std::size_t> fingerprints() const {
    std::vector<std::size_t> all;
    for (const Line& line : field.lines) {
      all.push_back(reader.fingerprint(line));
    }
    return normal(std::move(all));
  }

  Strings described() const {
    Strings all;
    for (const Line& line : field.lines) {
      all.push_back(reader.describe(line));
    }
    return normal(std::move(all));
  }

  Strings rendered(const plan::Moment& moment) const {
    Strings all;
    for (const Line& line : field.lines) {
      std::ranges::move(reader.render(line, moment), std::back_inserter(all));
    }
    return normal(std::move(all));
  }

  bool needs_example() const {
    return field.needs_example && !std::ranges::all_of(field.lines, [&](const Line& line) {
             return reader.is_constant(line);
           });
  }

  template <class Items>
  Items normal(Items items) const {
    if (field.is_set) {
      std::ranges::sort(items);
      items.erase(std::unique(items.begin(), items.end()), items.end());
    }
    return items;
  }
};

Strings without(Strings lines, const Strings& others) {
  std::multiset<std::string> left(others.begin(), others.end());

  std::erase_if(lines, [&](const std::string& line) { return !left.extract(line).empty(); });
  return lines;
}

// When only the order differs, both lists are shown whole.
Change change_between(const std::string& field, const Strings& before, const Strings& after) {
  Change change{field, without(before, after), without(after, before)};
  return change.removed.empty() && change.added.empty() ? Change{field, before, after} : change;
}

std::string example_at(const plan::Schedule& schedule, const plan::Moment& moment) {
  return std::holds_alternative<plan::Daily>(schedule)
             ? "for example on " + time::format_date(moment.day)
             : "for example at " + time::format_instant(moment.time);
}

// A coordinator's first actions make poor examples: what they would read from before the first
// instance of a dataset is left out.
constexpr std::int64_t days_to_settle = 35;

std::optional<plan::Moment> first_difference(const FieldView& before, const FieldView& after,
                                             const plan::Schedule& schedule, const time::Zone& zone,
                                             time::DateRange dates) {
  constexpr std::size_t max_runs = 80'000;

  std::size_t tried = 0;
  for (time::Day day = dates.first; day <= dates.last && tried < max_runs; ++day) {
    for (const plan::Moment& run : plan::runs_on(schedule, {day, day}, zone)) {
      if (before.rendered(run) != after.rendered(run)) {
        return run;
      }
      ++tried;
    }
  }
  return std::nullopt;
}

// A PBC job is tried on all its dates, and a coordinator on those of its first years.
std::optional<plan::Moment> differing_run(const FieldView& before, const FieldView& after,
                                          const plan::Schedule& schedule, const time::Zone& zone) {
  constexpr std::int64_t max_coordinator_days = 1500;

  const time::DateRange life = plan::extent(schedule, zone);
  if (std::holds_alternative<plan::Daily>(schedule)) {
    return first_difference(before, after, schedule, zone, life);
  }

  const time::Day settled = life.first + days_to_settle;
  const time::Day last = std::min(life.last, life.first + max_coordinator_days);
  const std::optional<plan::Moment> run =
      first_difference(before, after, schedule, zone, {settled, last});
  return run ? run : first_difference(before, after, schedule, zone, {life.first, settled - 1});
}

std::optional<plan::Moment> example_run(const plan::Plan& plan, plan::ScheduleId schedule) {
  const std::optional<plan::Moment> first = dependencies::first_run(plan, schedule);
  if (!first || std::holds_alternative<plan::Daily>(plan.schedules[schedule])) {
    return first;
  }
  return dependencies::first_run(plan, schedule, first->day + days_to_settle).value_or(*first);
}

std::optional<Change> compare_field(const FieldView& before, const FieldView& after,
                                    const plan::Schedule& schedule, const time::Zone& zone) {
  if (before.fingerprints() == after.fingerprints()) {
    return std::nullopt;
  }

  const std::string& name = after.field.name;
  const bool reads_alike = before.described() == after.described();
  const std::optional<plan::Moment> run = differing_run(before, after, schedule, zone);

  if (run && (reads_alike || before.needs_example() || after.needs_example())) {
    Change change = change_between(name, before.rendered(*run), after.rendered(*run));
    change.when = example_at(schedule, *run);
    return change;
  }

  // A workflow's values may differ only in what is known once it runs.
  if (run || (!reads_alike && name.starts_with("node "))) {
    return change_between(name, before.described(), after.described());
  }
  return std::nullopt;
}

struct FieldPair {
  Field before;
  Field after;
};

// Fields are paired by name, in the order of the new template and then of the old. A template that
// lacks a field gets one with no lines.
std::vector<FieldPair> pair_up(const std::vector<Field>& before, const std::vector<Field>& after) {
  const auto emptied = [](const Field& field) { return Field{field.name, {}, field.is_set}; };

  std::vector<FieldPair> pairs;
  std::map<std::string, std::size_t> positions;
  for (const Field& field : after) {
    positions[field.name] = pairs.size();
    pairs.push_back({emptied(field), field});
  }

  for (const Field& field : before) {
    if (const auto found = positions.find(field.name); found != positions.end()) {
      pairs[found->second].before = field;
    } else {
      pairs.push_back({field, emptied(field)});
    }
  }
  return pairs;
}

// The changes of a job's templates are gathered with the dates on which each applies.
class DatedChanges {
 public:
  void cover(const plan::Schedule& schedule) {
    if (const auto* daily = std::get_if<plan::Daily>(&schedule)) {
      all_days_ |= daily->days;
    }
  }

  void add(Change change, const plan::Schedule& schedule) {
    const auto [position, is_new] = positions_.try_emplace(change, entries_.size());
    if (is_new) {
      entries_.push_back({std::move(change)});
    }
    if (const auto* daily = std::get_if<plan::Daily>(&schedule)) {
      entries_[position->second].days |= daily->days;
    }
  }

  std::vector<Change> take() {
    std::vector<Change> changes;

    for (auto& [change, days] : entries_) {
      if (const std::string dates = ir::describe_days(days, all_days_); !dates.empty()) {
        change.when = change.when.empty() ? dates : dates + ", " + change.when;
      }
      changes.push_back(std::move(change));
    }
    return changes;
  }

 private:
  struct Entry {
    Change change;
    time::DaySet days;
  };

  std::vector<Entry> entries_;
  std::map<Change, std::size_t> positions_;
  time::DaySet all_days_;
};

// Two templates can be compared on these runs. The result is empty if they have none in common.
std::optional<plan::Schedule> common_runs(const plan::Schedule& before,
                                          const plan::Schedule& after) {
  const auto* old_daily = std::get_if<plan::Daily>(&before);
  const auto* new_daily = std::get_if<plan::Daily>(&after);
  if (old_daily == nullptr || new_daily == nullptr) {
    return after;
  }

  plan::Daily common = *new_daily;
  common.days &= old_daily->days;
  return common.days.empty() ? std::nullopt : std::optional<plan::Schedule>(std::move(common));
}

void compare_pair(const JobPair& job, plan::JobId old_id, plan::JobId new_id,
                  const plan::Schedule& runs, DatedChanges& changes) {
  const plan::Plan& old_plan = job.before.plan;
  const plan::Plan& new_plan = job.after.plan;
  changes.cover(runs);

  for (const auto& [before, after] : pair_up(fields_of(old_plan, old_plan.jobs[old_id]),
                                             fields_of(new_plan, new_plan.jobs[new_id]))) {
    if (std::optional<Change> change = compare_field(
            {job.before.lines, before}, {job.after.lines, after}, runs, new_plan.zone)) {
      changes.add(std::move(*change), runs);
    }
  }
}

}  // namespace

std::vector<Change> compare_templates(const JobPair& job) {
  DatedChanges changes;

  for (const plan::JobId new_id : job.new_templates) {
    // A job with no schedule is compared as it would run if it were asked for.
    const plan::Plan& plan = job.after.plan;
    const plan::Schedule schedule = plan.has_schedule(plan.jobs[new_id])
                                        ? job.after.schedule_of(new_id)
                                        : plan::once_on(plan.dates.first, plan.zone);
    bool has_counterpart = false;

    for (const plan::JobId old_id : job.old_templates) {
      if (const auto runs = common_runs(job.before.schedule_of(old_id), schedule)) {
        compare_pair(job, old_id, new_id, *runs, changes);
        has_counterpart = true;
      }
    }

    // A job that has moved to other days may have changed in other ways too.
    if (!has_counterpart && job.before.plan.dates == job.after.plan.dates) {
      compare_pair(job, job.old_templates.front(), new_id, schedule, changes);
    }
  }
  return changes.take();
}

std::vector<Change> list_templates(const ComparedPlan& compared, const Templates& templates) {
  DatedChanges changes;

  for (const plan::JobId id : templates) {
    const plan::Job& job = compared.plan.jobs[id];
    const plan::Schedule& schedule = compared.schedule_of(id);
    const std::optional<plan::Moment> run = example_run(compared.plan, job.schedule);
    changes.cover(schedule);

    for (const Field& field : fields_of(compared.plan, job)) {
      const FieldView view{compared.lines, field};

      if (run && view.needs_example()) {
        changes.add({field.name, {}, view.rendered(*run), example_at(schedule, *run)}, schedule);
      } else if (!field.lines.empty()) {
        changes.add({field.name, {}, view.described()}, schedule);
      }
    }
  }
  return changes.take();
}

}  // namespace pwc::diff
