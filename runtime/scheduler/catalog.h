#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/plan/producers.h"
#include "runtime/store/store.h"

namespace pwc::scheduler {

// Translates between the runs of plans and the records of a store. It numbers the jobs of its plans
// one after another, so with one plan its runs are that plan's.
class Catalog {
 public:
  // The plan must outlive this.
  explicit Catalog(const plan::Plan& plan);

  // Each job as the store now defines it. The plans that are not in use are read when first needed.
  explicit Catalog(store::Store& store);

  ~Catalog();

  const plan::Plan& plan(const plan::Run& run) const { return **entry(run).plan; }

  // For what may outlive a store's catalog.
  std::shared_ptr<const plan::Plan> shared_plan(const plan::Run& run) const {
    return *entry(run).plan;
  }

  // As the run's own plan numbers it.
  plan::Run local(const plan::Run& run) const { return {entry(run).id, run.moment}; }

  const plan::Job& job(const plan::Run& run) const { return plan(run).jobs[entry(run).id]; }

  // One of these is null.
  const plan::Batch* batch(const plan::Run& run) const;
  const plan::Action* action(const plan::Run& run) const;

  const std::string& job_name(const plan::Run& run) const;
  std::string id(const plan::Run& run) const;
  store::RunKey key(const plan::Run& run) const;

  // As it would be registered.
  store::Progress first_progress(const plan::Run& run) const;
  store::Record record(const plan::Run& run) const;

  // Nothing when the job's plan has no such run any more.
  std::optional<plan::Run> run_of(const store::Record& record);

  // Of every plan.
  std::vector<plan::Run> runs_on(plan::Day day);

  // Those that had a run which had not succeeded, when the store was read. Oldest first.
  std::vector<const plan::Plan*> plans_in_use() const;
  bool is_in_use(const std::string& job) const;

  // As `plan::needs_of`, for every entry.
  std::vector<plan::Need> needs(const plan::Run& run) const;

  // As `plan::Producers::awaited_by`, in the consumer's own plan.
  std::vector<plan::Run> producers(const plan::Need& need, const plan::Run& consumer);

  // The runs that would make the product if the dates of that plan began earlier.
  std::vector<plan::Run> producers_before_range(const plan::Need& need, const plan::Run& consumer);

  // In the other plans that are in use.
  std::vector<plan::Run> other_producers(const plan::Need& need, const plan::Run& consumer);

  // In the latest other plan that makes the product.
  std::vector<plan::Run> nearest_producers(const plan::Need& need, const plan::Run& consumer);

 private:
  struct Part;
  struct Parts;

  struct Entry {
    const std::shared_ptr<const plan::Plan>* plan = nullptr;
    plan::JobId id{};
    Part* part = nullptr;

    // No other plan has taken its place.
    bool is_current = true;
  };

  const Entry& entry(const plan::Run& run) const { return entries_[plan::index_of(run.job)]; }

  Part* part_of(const std::string& job) const;
  void load(Part& part);
  void number_jobs(Part& part);
  plan::Producers& producers_in(Part& part);
  std::vector<plan::Run> foreign_producers(Part& part, const plan::Need& need, plan::Day day);
  std::vector<plan::Run> only_current(std::vector<plan::Run> runs) const;

  store::Store* store_ = nullptr;
  std::unique_ptr<Parts> parts_;
  std::vector<Entry> entries_;
};

// The last plan that held the job.
plan::Plan stored_plan(store::Store& store, const std::string& job);

// Each once.
std::vector<std::string_view> job_names(const plan::Plan& plan);

}  // namespace pwc::scheduler
