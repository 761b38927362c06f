#pragma once

#include <functional>
#include <memory>
#include <set>
#include <utility>

#include "runtime/store/store.h"

namespace pwc::scheduler::testing {

// A real store whose writes can be made to fail, and that knows what is not on the disk yet.
class WatchedStore final : public store::Store {
 public:
  using Record = store::Record;
  using Day = time::Day;

  explicit WatchedStore(std::unique_ptr<Store> real) : real_(std::move(real)) {}

  // The writes with these numbers fail, counting from 0.
  int first_failure = INT32_MAX;
  int last_failure = INT32_MAX;

  std::function<void()> on_giving_way = [] {};

  int writes = 0;
  int syncs = 0;
  int job_reads = 0;
  std::set<store::RowId> unsynced_successes;

  void begin(Access access) override {
    if (access == Access::Write) {
      write();
    }
    real_->begin(access);
  }

  void commit() override { write().commit(); }

  void sync() override {
    write().sync();
    ++syncs;
    unsynced_successes.clear();
  }

  bool update(store::RowId row, const store::Progress& from, const store::Progress& to) override {
    if (to.state == store::State::Succeeded) {
      unsynced_successes.insert(row);
    }
    return write().update(row, from, to);
  }

  bool try_begin() override { return write().try_begin(); }

  void put(std::span<const Record> records) override { write().put(records); }

  void remove(const Record& record) override { write().remove(record); }

  void rollback() noexcept override { real_->rollback(); }

  void give_way() override { on_giving_way(); }

  store::PlanId keep_plan(std::string_view file) override { return write().keep_plan(file); }

  std::optional<store::PlanId> find_plan(std::string_view file) override {
    return real_->find_plan(file);
  }

  std::optional<std::string> plan_file(store::PlanId plan) override {
    return real_->plan_file(plan);
  }

  void set_projects(std::span<const store::ProjectRecord> projects) override {
    write().set_projects(projects);
  }

  void put_jobs(std::span<const store::JobRecord> jobs) override { write().put_jobs(jobs); }

  std::vector<store::ProjectRecord> projects() override { return real_->projects(); }

  std::vector<store::JobRecord> jobs() override {
    ++job_reads;
    return real_->jobs();
  }

  std::int64_t edition() override { return real_->edition(); }

  std::vector<std::optional<Record>> find_all(std::span<const store::RunKey> keys) override {
    return real_->find_all(keys);
  }

  std::optional<Record> find(const store::RunKey& key) override { return real_->find(key); }

  std::optional<Record> find(std::string_view id, time::DateRange dates) override {
    return real_->find(id, dates);
  }

  void for_each(time::DateRange dates, const std::function<void(const Record&)>& visit) override {
    real_->for_each(dates, visit);
  }

  std::vector<Record> runs_after(Day date, store::RowId row, std::int64_t limit) override {
    return real_->runs_after(date, row, limit);
  }

  void for_each_state(time::DateRange dates,
                      const std::function<void(const store::RunState&)>& visit) override {
    real_->for_each_state(dates, visit);
  }

  std::optional<Day> next_date(Day from) override { return real_->next_date(from); }

  std::optional<Day> last_date() override { return real_->last_date(); }

  std::optional<Day> last_date(store::ProjectId project, Day from) override {
    return real_->last_date(project, from);
  }

  std::vector<Record> waiting() override { return real_->waiting(); }

  std::vector<Record> running() override { return real_->running(); }

  std::vector<Record> reserved() override { return real_->reserved(); }

  std::vector<Record> failures() override { return real_->failures(); }

  std::vector<Record> unfinished(time::Day first_date) override {
    return real_->unfinished(first_date);
  }

  std::vector<Record> lately_unfinished(Day first_date, store::Time since,
                                        std::int64_t limit) override {
    return real_->lately_unfinished(first_date, since, limit);
  }

  std::vector<Record> find_between(std::string_view name, time::Instant first_slot,
                                   time::Instant last_slot) override {
    return real_->find_between(name, first_slot, last_slot);
  }

  std::int64_t last_revision() override { return real_->last_revision(); }

  std::vector<Record> changed_since(std::int64_t revision) override {
    return real_->changed_since(revision);
  }

  store::RunCounts count_runs(store::ProjectId project, time::Day first_date) override {
    return real_->count_runs(project, first_date);
  }

  std::vector<store::PlanId> plans_in_use() override { return real_->plans_in_use(); }

  void watch() override { real_->watch(); }

  std::vector<Record> changes() override { return real_->changes(); }

  void save_step(store::RowId row, const store::StepRecord& step) override {
    write().save_step(row, step);
  }

  std::vector<store::StepRecord> steps(store::RowId row) override { return real_->steps(row); }

  std::int64_t prune(store::ProjectId project, Day date) override {
    return write().prune(project, date);
  }

  store::Removals removals(Day day) override { return real_->removals(day); }

  std::optional<Day> last_removal_day() override { return real_->last_removal_day(); }

  std::optional<Day> pruned_before() override { return real_->pruned_before(); }

  store::Owner self() override { return real_->self(); }

  bool is_alive(store::Owner owner) override { return real_->is_alive(owner); }

  store::AttemptLog& attempt_log() override { return real_->attempt_log(); }

  store::AuditLog& audit_log() override { return real_->audit_log(); }

  store::Outbox& outbox() override { return real_->outbox(); }

  store::Provisions& provisions() override { return real_->provisions(); }

  store::Runtimes& runtimes() override { return real_->runtimes(); }

  store::Timings& timings() override { return real_->timings(); }

  bool has_leases() const override { return real_->has_leases(); }

  void on_lease(store::LeaseListener listener) override { real_->on_lease(std::move(listener)); }

 private:
  Store& write() {
    const int number = writes++;
    if (first_failure <= number && number <= last_failure) {
      throw store::StoreError("the disk is full");
    }
    return *real_;
  }

  std::unique_ptr<Store> real_;
};

}  // namespace pwc::scheduler::testing
