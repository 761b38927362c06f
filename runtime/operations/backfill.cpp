#include "runtime/operations/backfill.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "runtime/operations/audit.h"
#include "runtime/operations/error.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/run.h"
#include "runtime/operations/run_changes.h"
#include "runtime/scheduler/backfill.h"
#include "runtime/scheduler/downstream.h"
#include "runtime/scheduler/history.h"

namespace pwc::operations {
namespace {

// It chooses within a transaction that reads, and then writes what it has chosen.
class Backfiller {
 public:
  Backfiller(store::Store& store, const BackfillRequest& request, store::Time now)
      : store_(store), request_(request), now_(now), catalog_(store) {}

  void choose() {
    const std::vector<store::Record> planned = planned_runs();
    entry_ = scheduler::entry_by_hand(catalog_, planned, now_);

    std::vector<store::RunKey> keys;
    keys.reserve(planned.size());
    for (const store::Record& run : planned) {
      keys.push_back(run.key);
    }

    auto run = planned.begin();
    for (const std::optional<store::Record>& known : store_.find_all(keys)) {
      consider(*run++, known);
    }
    result_.selected = result_.runs.size();

    if (request_.options.restarts_downstream) {
      add_downstream(planned);
    }
  }

  Backfill& result() { return result_; }

  void write(RunWriter& writer, store::AuditRecord audit) {
    std::size_t index = 0;

    writer.transact(result_.runs, std::move(audit), [&](const RunWriter::Batch& batch) {
      if (index == 0) {
        begin_writing();
      }

      std::vector<store::Record> records;
      for (const std::optional<store::Record>& current : batch.present) {
        if (current || result_.runs[index].row != store::RowId::None) {
          require_unchanged(result_.runs[index], current);
        }
        batch.audit.add(records.emplace_back(changed(index++, current)));
      }
      store_.put(records);
    });
  }

 private:
  // A project's jobs may be defined by several plans. The runs come by date.
  std::vector<store::Record> planned_runs() {
    std::vector<store::Record> records;

    for (auto& [id, jobs] : jobs_by_plan(store_, request_.project, request_.selection.jobs)) {
      const std::shared_ptr<const plan::Plan> plan = catalog_.shared_plan(id);
      const scheduler::PlanCatalog own(*plan);

      Selection selection = request_.selection;
      selection.jobs = std::move(jobs);
      for (const plan::Run& run : fitting_runs(*plan, selection).runs) {
        note_job(records.emplace_back(own.record(run)).job, *plan);
        require_few_enough(records.size());
      }
    }

    require_some_runs(records.size(), request_.selection);
    std::ranges::stable_sort(records, {}, &store::Record::date);
    return records;
  }

  // A job begins with the first registration that covers it.
  void note_job(const std::string& name, const plan::Plan& plan) {
    const store::JobRecord& job = *catalog_.job_table().job(name);
    if (!job.beginning) {
      begun_.try_emplace(name, job).first->second.beginning = {
          std::max(request_.selection.dates.first, plan.dates.first)};
    }

    const std::string& path = catalog_.job_table().project(job.project).source.path;
    if (std::ranges::count(result_.plan_paths, path) == 0) {
      result_.plan_paths.push_back(path);
    }
  }

  void consider(const store::Record& planned, const std::optional<store::Record>& known) {
    using Known = scheduler::RegistrationOptions::Known;
    scheduler::Registration& counts = result_.registration;

    if (request_.options.known == Known::Require) {
      scheduler::require_known(planned, known);
    }
    if (known) {
      scheduler::require_own(catalog_.job_table(), planned, *known);
      ++counts.known;
    } else {
      ++counts.added;
      counts.pruned += history_.is_pruned(planned.key, planned.date) ? 1 : 0;
    }

    const store::Record entered = scheduler::registered(planned, known, request_.options, entry_);
    if (entered != known) {
      planned_.push_back(planned);
      add(known.value_or(planned), entered.progress.state);
    }
  }

  void add_downstream(std::span<const store::Record> planned) {
    std::vector<plan::Run> roots;
    for (const store::Record& record : planned) {
      roots.push_back(catalog_.run_of(record).value());
    }

    const std::vector<store::Record> records = scheduler::downstream_of(roots, catalog_, store_);
    downstream_entry_ = scheduler::entry_by_hand(catalog_, records, now_);
    result_.registration.restarted_downstream = records.size();

    for (const store::Record& record : records) {
      add(record, scheduler::set_back_downstream(record, downstream_entry_).progress.state);
    }
  }

  void add(const store::Record& run, store::State state) {
    const store::JobRecord* job = catalog_.job_table().job(run.job);
    result_.paused += job != nullptr && job->is_paused ? 1 : 0;

    result_.runs.push_back(run);
    result_.states.push_back(state);
    require_few_enough(result_.runs.size());
  }

  // The runs were worked out from the jobs' definitions.
  void begin_writing() {
    if (store_.edition() != catalog_.job_table().edition()) {
      throw Error(Error::Kind::RunHasChanged,
                  "the store's jobs have just changed, so nothing was changed; try again");
    }

    std::vector<store::JobRecord> jobs;
    for (const auto& [name, job] : begun_) {
      jobs.push_back(job);
    }
    if (!jobs.empty()) {
      store_.put_jobs(jobs);
    }
  }

  store::Record changed(std::size_t index, const std::optional<store::Record>& current) const {
    return index < result_.selected
               ? scheduler::registered(planned_[index], current, request_.options, entry_)
               : scheduler::set_back_downstream(current.value(), downstream_entry_);
  }

  store::Store& store_;
  const BackfillRequest& request_;
  store::Time now_;
  scheduler::PlanCatalog catalog_;
  scheduler::History history_{&store_};

  store::Entry entry_;
  store::Entry downstream_entry_;

  // These are the selected runs that change, as their plans have them.
  std::vector<store::Record> planned_;

  std::map<std::string, store::JobRecord> begun_;
  Backfill result_;
};

}  // namespace

Backfill backfill(const Context& context, const BackfillRequest& request) {
  const auto store = open_for_change(context, request.is_dry_run);
  RunWriter writer(*store);
  const store::AuditRecord audit = begin_audit_record(
      context, "register", describe_registration(request.selection, request.options));

  std::optional<store::Transaction> reading(std::in_place, *store, store::Store::Access::Read);
  Backfiller backfiller(*store, request, audit.time);
  backfiller.choose();
  reading.reset();

  Backfill& result = backfiller.result();
  Effect effect(audit);
  effect.add(result.runs);
  result.digest = effect.confirm(request.shown);

  if (!request.is_dry_run && !result.runs.empty()) {
    backfiller.write(writer, audit);
  }
  return std::move(result);
}

}  // namespace pwc::operations
