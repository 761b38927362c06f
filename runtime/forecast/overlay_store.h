// A simulation's scheduler works on this store. The runs that it plays are in memory, and whatever
// else it asks is answered by a real store, which is never written.

#pragma once

#include <cstdint>
#include <deque>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "runtime/store/store.h"

namespace pwc::forecast {

class OverlayStore final : public store::Store {
 public:
  using Record = store::Record;

  // A transaction of the real store is open for as long as this is used.
  explicit OverlayStore(Store& real) : real_(real), edition_(real.edition()) {}

  // Only the runs that are added can change. One that has no row is given one, which is returned.
  store::RowId add_run(Record record);

  // Such a run is not in the real store.
  static bool is_made_up(store::RowId row) { return row >= first_made_up_row; }

  bool update(store::RowId row, const store::Progress& from, const store::Progress& to) override;
  std::optional<Record> find(const store::RunKey& key) override;
  std::vector<std::optional<Record>> find_all(std::span<const store::RunKey> keys) override;

  // These give only the runs that were added.
  std::vector<Record> waiting() override;
  std::vector<Record> running() override;

  // Nobody else uses the overlay, and nothing of it lasts.
  void begin(Access /*access*/) override {}

  bool try_begin() override { return true; }

  void commit() override {}

  void rollback() noexcept override {}

  void sync() override {}

  void give_way() override {}

  void watch() override {}

  std::vector<Record> changes() override { return {}; }

  std::int64_t edition() override { return edition_; }

  store::Owner self() override { return store::Owner{-1}; }

  bool is_alive(store::Owner owner) override { return owner == self(); }

  bool has_leases() const override { return false; }

  void on_lease(store::LeaseListener /*listener*/) override {}

  // A simulation changes none of these answers.
  std::vector<store::StepRecord> steps(store::RowId row) override {
    return is_made_up(row) ? std::vector<store::StepRecord>() : real_.steps(row);
  }

  store::Removals removals(time::Day day) override { return real_.removals(day); }

  std::optional<time::Day> last_removal_day() override { return real_.last_removal_day(); }

  std::optional<time::Day> pruned_before() override { return real_.pruned_before(); }

  store::Provisions& provisions() override { return real_.provisions(); }

  // A simulated scheduler has no use for the rest.
  store::PlanId keep_plan(std::string_view /*file*/) override { refuse(); }

  std::optional<store::PlanId> find_plan(std::string_view /*file*/) override { refuse(); }

  std::optional<std::string> plan_file(store::PlanId /*plan*/) override { refuse(); }

  void set_projects(std::span<const store::ProjectRecord> /*projects*/) override { refuse(); }

  void put_jobs(std::span<const store::JobRecord> /*jobs*/) override { refuse(); }

  std::vector<store::ProjectRecord> projects() override { refuse(); }

  std::vector<store::JobRecord> jobs() override { refuse(); }

  void put(std::span<const Record> /*records*/) override { refuse(); }

  void remove(const Record& /*record*/) override { refuse(); }

  std::optional<Record> find(std::string_view /*id*/, time::DateRange /*dates*/) override {
    refuse();
  }

  std::vector<Record> find_between(std::string_view /*name*/, time::Instant /*first_slot*/,
                                   time::Instant /*last_slot*/) override {
    refuse();
  }

  void for_each(time::DateRange /*dates*/,
                const std::function<void(const Record&)>& /*visit*/) override {
    refuse();
  }

  std::vector<Record> runs_after(time::Day /*date*/, store::RowId /*row*/,
                                 std::int64_t /*limit*/) override {
    refuse();
  }

  void for_each_state(time::DateRange /*dates*/,
                      const std::function<void(const store::RunState&)>& /*visit*/) override {
    refuse();
  }

  std::optional<time::Day> next_date(time::Day /*from*/) override { refuse(); }

  std::optional<time::Day> last_date() override { refuse(); }

  std::optional<time::Day> last_date(store::ProjectId /*project*/, time::Day /*from*/) override {
    refuse();
  }

  // The one scheduler makes its own reservations.
  std::vector<Record> reserved() override { return {}; }

  std::vector<Record> failures() override { refuse(); }

  std::vector<Record> unfinished(time::Day /*first_date*/) override { refuse(); }

  std::vector<Record> lately_unfinished(time::Day /*first_date*/, store::Time /*since*/,
                                        std::int64_t /*limit*/) override {
    refuse();
  }

  std::int64_t last_revision() override { refuse(); }

  std::vector<Record> changed_since(std::int64_t /*revision*/) override { refuse(); }

  store::RunCounts count_runs(store::ProjectId /*project*/, time::Day /*first*/) override {
    refuse();
  }

  std::vector<store::PlanId> plans_in_use() override { refuse(); }

  void save_step(store::RowId /*row*/, const store::StepRecord& /*step*/) override { refuse(); }

  std::int64_t prune(store::ProjectId /*project*/, time::Day /*date*/) override { refuse(); }

  store::AttemptLog& attempt_log() override { refuse(); }

  store::AuditLog& audit_log() override { refuse(); }

  store::Outbox& outbox() override { refuse(); }

  store::Runtimes& runtimes() override { refuse(); }

  store::Timings& timings() override { refuse(); }

 private:
  // The pair is the slot and the name of a record's own key.
  using Key = std::pair<time::Instant, std::string_view>;

  static constexpr store::RowId first_made_up_row{std::int64_t{1} << 62};

  [[noreturn]] static void refuse() {
    throw std::logic_error("a simulation has asked its store for what that does not keep");
  }

  const Record* added(const store::RunKey& key) const;
  void note_state(const Record& record);

  Store& real_;
  std::int64_t edition_;

  std::deque<Record> records_;
  absl::flat_hash_map<Key, Record*> by_key_;
  absl::flat_hash_map<store::RowId, Record*> by_row_;
  absl::flat_hash_set<store::RowId> running_;
};

}  // namespace pwc::forecast
