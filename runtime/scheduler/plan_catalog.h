#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/plan/search/producers.h"
#include "runtime/scheduler/job_table.h"
#include "runtime/scheduler/plan_version.h"

namespace pwc::scheduler {

std::string id_of(const plan::Plan& plan, const plan::Run& run);
store::RunKey key_of(const plan::Plan& plan, const plan::Run& run);

// A catalog translates between the runs of plans and the records of a store. It numbers the jobs of
// its plans one after another, so with one plan its runs are that plan's.
class PlanCatalog {
 public:
  // This holds one plan by itself, with an empty job table. The plan must outlive this.
  explicit PlanCatalog(const plan::Plan& plan);

  // This holds each job as the store now defines it. A plan is read when it is first needed, but
  // for that of the version, which is numbered first and must outlive this. A table that was read
  // from this store before may save reading it again.
  explicit PlanCatalog(store::Store& store, const PlanVersion* version = nullptr,
                       JobTable earlier_table = {});

  // This does the same for an unsaved job table, in which the plan has this id. `store` may be
  // null.
  PlanCatalog(store::Store* store, JobTable job_table, store::PlanId id, const plan::Plan& plan);

  ~PlanCatalog();

  const JobTable& job_table() const { return job_table_; }

  const plan::Plan& plan(const plan::Run& run) const { return **entry(run).plan; }

  // Whatever may outlive a store's catalog shares the plan.
  std::shared_ptr<const plan::Plan> shared_plan(const plan::Run& run) const {
    return *entry(run).plan;
  }

  // This may be a project's plan that defines no job any more.
  std::shared_ptr<const plan::Plan> shared_plan(store::PlanId id);

  // The result is numbered as in the run's own plan.
  plan::Run local(const plan::Run& run) const { return {entry(run).id, run.moment}; }

  const plan::Job& job(const plan::Run& run) const { return plan(run).jobs[entry(run).id]; }

  const JobRecord& job_record(const plan::Run& run) const { return *entry(run).record; }

  bool is_paused(const plan::Run& run) const {
    return entry(run).record != nullptr && entry(run).record->is_paused;
  }

  // A run is current if no other plan has taken its plan's place, and its job has not left.
  bool is_current(const plan::Run& run) const { return entry(run).is_current; }

  // One of these is null.
  const plan::Batch* batch(const plan::Run& run) const;
  const plan::Action* action(const plan::Run& run) const;

  const std::string& job_name(const plan::Run& run) const;

  std::string id(const plan::Run& run) const { return id_of(plan(run), local(run)); }

  store::RunKey key(const plan::Run& run) const { return key_of(plan(run), local(run)); }

  // Both describe the run as it would be registered.
  store::Progress first_progress(const plan::Run& run) const;
  store::Record record(const plan::Run& run) const;

  // There is no run when the job has left, or its plan has no such run any more.
  std::optional<plan::Run> run_of(const store::Record& record);

  // The runs come from every plan.
  std::vector<plan::Run> runs_on(time::Day day);

  // These are the templates that define a job now. A job that has left has none.
  std::span<const plan::JobId> templates_of(const JobRecord& job);

  // A plan is in use if it had a run which had not succeeded when the store was read. These count
  // more as in use: a job's, which gives whether that is news, and those of another catalog.
  bool use_plan_of(const JobRecord& job);
  void use_plans_of(const PlanCatalog& other);

  // The result joins what `plan::needs_of` gives for each entry of the job's needs.
  std::vector<plan::Need> needs(const plan::Run& run) const;

  // `plan::Producers::awaited_by` finds them in the consumer's own plan.
  std::vector<plan::Run> producers(const plan::Need& need, const plan::Run& consumer);

  // These runs would make the product if the dates of that plan began earlier.
  std::vector<plan::Run> producers_before_range(const plan::Need& need, const plan::Run& consumer);

  // The other plans in use are searched. What a project makes itself, no other project makes for
  // it.
  std::vector<plan::Run> other_producers(const plan::Need& need, const plan::Run& consumer);

  // The runs come from the latest other plan that makes the product.
  std::vector<plan::Run> nearest_producers(const plan::Need& need, const plan::Run& consumer);

  // There is a list for each earlier plan of the producer's project that did not have its job. It
  // holds the runs that made the product there, of jobs that are gone from the producer's plan.
  std::vector<std::vector<plan::Run>> former_producers(const plan::Need& need,
                                                       const plan::Run& consumer,
                                                       const plan::Run& producer);

 private:
  struct Member;
  struct Members;

  struct Entry {
    const std::shared_ptr<const plan::Plan>* plan = nullptr;
    plan::JobId id{};
    Member* member = nullptr;
    const JobRecord* record = nullptr;
    bool is_current = true;
  };

  const Entry& entry(const plan::Run& run) const { return entries_[support::index_of(run.job)]; }

  void add_members();
  void lend(store::PlanId id, const plan::Plan& plan);
  void load(Member& member);
  void number_jobs(Member& member);
  const std::vector<plan::JobId>& templates_in(Member& member, const std::string& job);
  bool are_apart(const JobRecord& one, const JobRecord& other) const;
  plan::Producers& producers_in(Member& member);
  std::vector<plan::Run> foreign_producers(Member& member, const plan::Need& need, time::Day day);
  std::vector<plan::Run> only_current(std::vector<plan::Run> runs) const;

  store::Store* store_ = nullptr;
  JobTable job_table_;
  bool has_own_plan_ = false;
  std::unique_ptr<Members> members_;
  std::vector<Entry> entries_;
};

}  // namespace pwc::scheduler
