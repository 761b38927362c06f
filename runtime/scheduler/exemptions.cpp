#include "runtime/scheduler/exemptions.h"

#include <algorithm>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "runtime/scheduler/tick_range.h"

namespace pwc::scheduler {

Exemption Exemptions::find(const plan::Need& need, const plan::Run& consumer,
                           const plan::Run& producer) {
  const Exemption otherwise = is_isolated_ ? Exemption::NotSelected : Exemption::None;

  if (const auto removal = history_.removal(catalog_.key(producer), producer.moment.day)) {
    return removal == store::Removal::Pruned ? Exemption::Pruned : otherwise;
  }

  // A new name is no way around a run that the store knows to have made nothing.
  const Predecessors predecessors = predecessors_of(need, consumer, producer);
  if (predecessors != Predecessors::NeverRegistered) {
    return predecessors == Predecessors::Succeeded ? Exemption::Renamed : otherwise;
  }

  if (is_past_for(beginning_of_project(producer), consumer, producer)) {
    return Exemption::BeforeProject;
  }
  if (is_past_for(catalog_.job_record(producer).beginning, consumer, producer) &&
      is_on_loop(consumer, producer)) {
    return Exemption::OnLoop;
  }
  return otherwise;
}

Exemption Exemptions::find_for_flag(const plan::Need& need, const plan::Run& consumer,
                                    const plan::Run& producer) {
  const auto removal = history_.removal(catalog_.key(producer), producer.moment.day);
  const bool is_unmade =
      removal ? removal == store::Removal::Deleted
              : predecessors_of(need, consumer, producer) == Predecessors::Unfinished;
  return is_unmade && !is_isolated_ ? Exemption::None : Exemption::LookedFor;
}

bool Exemptions::is_before_project(const plan::Run& consumer) const {
  return is_before(beginning_of_project(consumer), consumer);
}

bool Exemptions::depends_on_consumer(const plan::Run& consumer, const plan::Run& producer) const {
  const JobRecord& job = catalog_.job_record(producer);
  const store::Beginning& project = beginning_of_project(producer);
  const bool is_earlier = producer.moment.day < consumer.moment.day;
  const bool is_foreign = job.project != catalog_.job_record(consumer).project;

  if (is_before(project, producer) && (is_earlier || (project.time && is_foreign))) {
    return !is_earlier;
  }
  return is_before(job.beginning, producer) &&
         (is_earlier || (job.beginning && job.beginning->time));
}

Exemptions::Predecessors Exemptions::predecessors_of(const plan::Need& need,
                                                     const plan::Run& consumer,
                                                     const plan::Run& producer) {
  Predecessors best = Predecessors::NeverRegistered;

  for (const std::vector<plan::Run>& runs : catalog_.former_producers(need, consumer, producer)) {
    Predecessors least = Predecessors::Succeeded;
    Predecessors most = Predecessors::NeverRegistered;

    for (const plan::Run& run : runs) {
      const Predecessors outcome = outcome_of(run);
      least = std::min(least, outcome);
      most = std::max(most, outcome);
    }
    best = std::max(best, least == most ? least : Predecessors::Unfinished);
  }
  return best;
}

Exemptions::Predecessors Exemptions::outcome_of(const plan::Run& run) {
  const auto [entry, is_new] =
      outcomes_.try_emplace(catalog_.key(run), Predecessors::NeverRegistered);
  auto& [key, outcome] = *entry;
  if (!is_new) {
    return outcome;
  }

  if (const std::optional<store::Record> record = history_.find(key)) {
    outcome = outcome_of(*record);
  } else if (const auto removal = history_.removal(key, run.moment.day)) {
    outcome =
        removal == store::Removal::Pruned ? Predecessors::Succeeded : Predecessors::Unfinished;
  }
  return outcome;
}

Exemptions::Predecessors Exemptions::outcome_of(const store::Record& record) {
  return record.progress.state == store::State::Succeeded ? Predecessors::Succeeded
                                                          : Predecessors::Unfinished;
}

bool Exemptions::is_outdated_by(const store::Record& record) const {
  const auto known = outcomes_.find(record.key);
  return known != outcomes_.end() && known->second != outcome_of(record);
}

const store::Beginning& Exemptions::beginning_of_project(const plan::Run& run) const {
  return catalog_.job_table().project(catalog_.job_record(run).project).beginning;
}

// Every run is before a beginning that is yet to come.
bool Exemptions::is_before(const std::optional<store::Beginning>& beginning,
                           const plan::Run& run) const {
  return !beginning || scheduler::is_before(*beginning, catalog_.plan(run), catalog_.local(run));
}

// A consumer that is backfilled to before the beginning brings its own date into the store.
bool Exemptions::is_past_for(const std::optional<store::Beginning>& beginning,
                             const plan::Run& consumer, const plan::Run& producer) const {
  return is_before(beginning, producer) &&
         (producer.moment.day < consumer.moment.day || !is_before(beginning, consumer));
}

bool Exemptions::is_on_loop(const plan::Run& consumer, const plan::Run& producer) {
  const JobRecord& job = catalog_.job_record(consumer);
  const std::pair jobs(&job, &catalog_.job_record(producer));

  if (!loops_.contains(jobs)) {
    loops_[jobs] = jobs.first == jobs.second || depends_on(producer, job);
  }
  return loops_[jobs];
}

// One run stands for each job on the way.
bool Exemptions::depends_on(const plan::Run& run, const JobRecord& job) {
  absl::flat_hash_set<const JobRecord*> seen;

  for (std::vector<plan::Run> pending{run}; !pending.empty() && !seen.contains(&job);) {
    const plan::Run consumer = pending.back();
    pending.pop_back();

    for (const plan::Need& need : catalog_.needs(consumer)) {
      for (const plan::Run& producer : catalog_.producers(need, consumer)) {
        if (seen.insert(&catalog_.job_record(producer)).second) {
          pending.push_back(producer);
        }
      }
    }
  }
  return seen.contains(&job);
}

}  // namespace pwc::scheduler
