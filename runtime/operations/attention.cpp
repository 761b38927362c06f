#include "runtime/operations/attention.h"

#include <algorithm>
#include <span>
#include <utility>

#include "runtime/operations/current_dates.h"
#include "runtime/operations/lookup.h"
#include "runtime/scheduler/backfill.h"
#include "runtime/scheduler/timing.h"
#include "runtime/store/clocks.h"

namespace pwc::operations {
namespace {

// A backfill may have a million runs waiting.
constexpr std::int64_t max_attended_runs = 40'000;

class AttentionReader {
 public:
  AttentionReader(const Context& context, store::Store& store, std::size_t limit)
      : store_(store), reader_(store, store::wall_time()), files_(context.store), limit_(limit) {}

  Attention read() {
    result_.runtimes = read_runtimes(reader_);

    const time::DateRange open_dates = open_dates_of(reader_);
    read_progress(open_dates);
    read_unfinished(open_dates);
    read_failures();
    read_notable_runs();
    read_alerts();

    result_.pauses = reader_.pauses();
    return std::move(result_);
  }

 private:
  void read_progress(time::DateRange open_dates) {
    for (const auto& [date, tally] : tally_current_dates(store_, open_dates)) {
      result_.dates[date].tally = tally;
    }

    coming_ = due_later_today(open_dates);
    for (const plan::Run& run : coming_) {
      ++result_.dates[run.moment.day].coming;
    }
  }

  // A tick registers a run only once it is due, so the morning's report may not be in the store
  // yet.
  std::vector<plan::Run> due_later_today(time::DateRange open_dates) {
    scheduler::PlanCatalog& catalog = reader_.catalog();
    const time::Instant now = store::to_instant(reader_.now());
    std::vector<plan::Run> runs;

    for (time::Day date = open_dates.first; date <= open_dates.last; ++date) {
      for (const plan::Run& run : catalog.runs_on(date)) {
        if (!catalog.job_record(run).is_ticked) {
          continue;
        }

        const plan::Plan& plan = catalog.plan(run);
        const time::Instant due = store::to_instant(scheduler::due_time(plan, catalog.local(run)));
        if (due > now && plan.zone.day_at(due) == plan.zone.day_at(now) &&
            catalog.first_progress(run).state == store::State::Waiting) {
          runs.push_back(run);
        }
      }
    }
    return only_unregistered(runs);
  }

  std::vector<plan::Run> only_unregistered(std::span<const plan::Run> runs) {
    std::vector<store::RunKey> keys;
    for (const plan::Run& run : runs) {
      keys.push_back(reader_.catalog().key(run));
    }

    const std::vector<std::optional<store::Record>> records = store_.find_all(keys);
    std::vector<plan::Run> unregistered;
    for (std::size_t index = 0; index < runs.size(); ++index) {
      if (!records[index]) {
        unregistered.push_back(runs[index]);
      }
    }
    return unregistered;
  }

  // All that is unfinished counts as older, until it turns out to be taken into account.
  void read_unfinished(time::DateRange open_dates) {
    for (const store::ProjectRecord& project : reader_.catalog().job_table().projects()) {
      const scheduler::Tally tally{store_.count_runs(project.id, store::all_dates.last)};

      result_.open_runs[project.id] = tally.counts;
      result_.older_failures += tally[store::State::Failed] + tally[store::State::TimedOut];
      result_.older_waiting += tally[store::State::Waiting];
    }

    first_date_ = std::min(open_dates.first, store_.last_date().value_or(open_dates.first));
    const time::Day oldest = store_.next_date(store::all_dates.first).value_or(first_date_);
    result_.older_dates = {std::min(oldest, first_date_ - 1), first_date_ - 1};

    unfinished_ = store_.lately_unfinished(first_date_, news_since(), max_attended_runs);
    result_.is_partial = std::ssize(unfinished_) == max_attended_runs;

    for (const store::Record& record : unfinished_) {
      result_.older_failures -= store::is_failure(record.progress.state) ? 1 : 0;
      result_.older_waiting -= record.progress.state == store::State::Waiting ? 1 : 0;
    }
  }

  store::Time news_since() const { return reader_.now() - alerts::news_horizon; }

  bool is_older(const store::Record& record) const {
    return record.date < first_date_ && record.progress.entered < news_since() &&
           record.progress.finished < news_since();
  }

  void read_failures() {
    const auto has_failed = [](const store::Record& record) {
      return store::is_failure(record.progress.state);
    };
    if (result_.older_failures == 0 && std::ranges::none_of(unfinished_, has_failed)) {
      return;
    }

    const FailureGraph graph(unfinished_, coming_, reader_.catalog(), store_);
    std::vector<RootFailure> roots = graph.roots();

    // The graph also has older failures that hold nothing back, as an action's inputs may be.
    std::erase_if(
        roots, [&](const RootFailure& root) { return root.held_up == 0 && is_older(root.record); });
    result_.older_failures -= std::ranges::count_if(
        roots, [&](const RootFailure& root) { return is_older(root.record); });

    std::stable_partition(roots.begin(), roots.end(),
                          [&](const RootFailure& root) { return root.last_date >= first_date_; });

    result_.failures.count = roots.size();
    for (const RootFailure& root : std::span(roots).first(std::min(roots.size(), limit_))) {
      result_.failures.items.push_back(explain_failure(root.record, graph));
    }
  }

  AttendedFailure explain_failure(const store::Record& record, const FailureGraph& graph) {
    constexpr std::size_t max_named = 5;

    std::vector<HeldRun> held = graph.held_up_by(record);
    const std::size_t count = held.size();
    const std::size_t deadlines =
        std::ranges::count_if(held, [](const HeldRun& run) { return run.deadline.has_value(); });
    held.resize(std::min(count, max_named));

    return {run_row(reader_, files_, record),
            failed_command(store_, record, files_),
            {std::move(held), count},
            deadlines};
  }

  void read_notable_runs() {
    NotableRuns notable = notable_runs(unfinished_, reader_);
    notable.late.resize(notable.late.size() - notable.late_in_backfills);

    result_.running = first_rows_of(notable.running);
    result_.waiting = first_rows_of(notable.waiting);

    FirstOf<RunRow> late = first_rows_of(notable.late);
    alerts::Chains chains(reader_.catalog(), store_, reader_.now());

    result_.late.count = late.count;
    for (RunRow& row : late.items) {
      std::optional<alerts::Cause> cause = chains.causes_of({&row.status.record, 1}).front();
      result_.late.items.push_back({std::move(row), std::move(cause)});
    }
  }

  FirstOf<RunRow> first_rows_of(std::span<const store::Record* const> records) {
    FirstOf<RunRow> rows{.count = records.size()};
    for (const store::Record* record : records.first(std::min(records.size(), limit_))) {
      rows.items.push_back(run_row(reader_, files_, *record));
    }
    return rows;
  }

  void read_alerts() {
    result_.undelivered_alerts = store_.outbox().count_undelivered();

    const std::vector<store::DeliveryRecord> deliveries = store_.outbox().undelivered();
    const auto worst = std::ranges::max_element(deliveries, {}, &store::DeliveryRecord::failures);
    if (worst != deliveries.end() && worst->failures > 0) {
      result_.failed_delivery = *worst;
    }
  }

  store::Store& store_;
  StatusReader reader_;
  process::JobFiles files_;
  std::size_t limit_;

  // The runs from this date on are current.
  time::Day first_date_ = 0;

  std::vector<store::Record> unfinished_;
  std::vector<plan::Run> coming_;
  Attention result_;
};

}  // namespace

Attention attention(const Context& context, std::size_t limit) {
  const auto store = open_existing_store(context, store::Purpose::Read);
  const store::Transaction reading(*store, store::Store::Access::Read);

  return AttentionReader(context, *store, limit).read();
}

}  // namespace pwc::operations
