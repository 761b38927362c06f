// A job needs another if one of its runs does. The runs that count are those of the last few dates
// on which it has any, since a producer may differ with the day of the week.

#include <algorithm>
#include <functional>
#include <set>

#include <absl/container/flat_hash_map.h>

#include "runtime/operations/neighbourhood.h"
#include "runtime/operations/stored_job.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/shape.h"

namespace pwc::operations {
namespace {

constexpr std::size_t sampled_dates = 7;

class JobNeighbourhood final : public Neighbourhood {
 public:
  JobNeighbourhood(StatusReader& reader, const std::string& name, std::optional<time::Day> date)
      : Neighbourhood(reader) {
    const scheduler::JobTable& job_table = catalog_.job_table();
    const store::JobRecord* job = job_table.job(name);
    if (job == nullptr) {
      job = job_table.job(find_job(reader.store(), {name}).record.name);
    }

    const time::Day beginning = job_table.project(job->project).beginning.date;
    date_ = date ? *date : reader.store().last_date(job->project, beginning).value_or(beginning);

    add_job(*job);
    read_standings();
  }

  time::Day date() const override { return date_; }

 private:
  // It has the runs of each date, and the latest date first.
  using Sample = std::vector<std::vector<plan::Moment>>;

  Id add_job(const store::JobRecord& job) {
    const auto [entry, is_new] = ids_.try_emplace(&job);
    if (is_new) {
      entry->second = add({GraphNode::Kind::Job, job.name, job.name});
      jobs_[entry->second] = &job;
      unread_.push_back(entry->second);
    }
    return entry->second;
  }

  // A template that has had no runs yet is known by its first.
  const Sample& sample_of(plan::JobId job) {
    using Wanted = plan::NameSearch::Wanted;

    const plan::Plan& plan = catalog_.plan({job});
    const plan::Schedule& schedule = plan.schedules[catalog_.job({job}).schedule];
    const auto [entry, is_new] = samples_.try_emplace(&schedule);
    Sample& sample = entry->second;
    if (!is_new) {
      return sample;
    }

    const plan::NameSearch every_run(plan, {}, std::nullopt, "");
    for (time::Day last = date_; sample.size() < sampled_dates; last = sample.back()[0].day - 1) {
      auto moments = every_run.find(schedule, {plan::all_dates.first, last}, Wanted::LastDay);
      if (moments.empty()) {
        break;
      }
      sample.push_back(std::move(moments));
    }

    if (sample.empty()) {
      sample = {every_run.find(schedule, {date_, plan::all_dates.last}, Wanted::FirstDay)};
      std::erase(sample, Sample::value_type());
    }
    return sample;
  }

  std::vector<scheduler::ProductId> products_on(const std::vector<plan::Moment>& date,
                                                const Reading& reading) {
    return graph_.find_products(needs_of(catalog_, reading, date.back()),
                                {reading.job, date.back()});
  }

  const std::vector<const store::JobRecord*>& makers_of(scheduler::ProductId product) {
    const auto [entry, is_new] = makers_.try_emplace(product);
    if (is_new) {
      for (const scheduler::NodeId producer : graph_[product].producers) {
        entry->second.push_back(&catalog_.job_record(graph_[producer].run));
      }
      std::ranges::sort(entry->second);
      entry->second.erase(std::unique(entry->second.begin(), entry->second.end()),
                          entry->second.end());
    }
    return entry->second;
  }

  std::string name_of(const Reading& reading) const {
    return plan::describe(catalog_.plan({reading.job}).expressions, reading.entry.text);
  }

  Found find_upstream(Id id) override {
    Found found;

    for (const plan::JobId job : catalog_.templates_of(*jobs_.at(id))) {
      for (const Reading& reading : readings_of(catalog_, job)) {
        add_suppliers(reading, found);
      }
      if (const Sample& sample = sample_of(job); !sample.empty()) {
        add_picked_inputs({job, sample.front().back()}, found);
      }
    }
    read_standings();
    return found;
  }

  // The first dates of a window may be from before its producer began, which is no outside feed.
  void add_suppliers(const Reading& reading, Found& found) {
    std::set<const store::JobRecord*> makers;
    std::optional<DataSource> source;

    for (const std::vector<plan::Moment>& date : sample_of(reading.job)) {
      for (const scheduler::ProductId product : products_on(date, reading)) {
        const std::vector<const store::JobRecord*>& more = makers_of(product);
        makers.insert(more.begin(), more.end());
        source = source ? source : source_of(graph_[product]);
      }
    }

    const std::string name = name_of(reading);
    for (const store::JobRecord* maker : makers) {
      found[add_job(*maker)].push_back(name);
    }
    if (makers.empty() && source) {
      found[data_node(name, name, *source)];
    }
  }

  Found find_downstream(Id id) override {
    const store::JobRecord* maker = jobs_.at(id);
    Found found;

    for (const Reading* reading : readings_like_products_of(*maker)) {
      if (is_supplied_by(*reading, maker)) {
        found[add_job(catalog_.job_record({reading->job}))].push_back(name_of(*reading));
      }
    }
    read_standings();
    return found;
  }

  std::set<const Reading*> readings_like_products_of(const store::JobRecord& maker) {
    std::set<const Reading*> readings;

    for (const plan::JobId id : catalog_.templates_of(maker)) {
      const plan::Job& job = catalog_.job({id});

      for (std::size_t index = 0; index < job.products.size(); ++index) {
        const plan::ProductEntry product = plan::product_entry(job, index);
        const std::vector<const Reading*> more = need_index().readings_like(
            {plan::skeleton_of(catalog_.plan({id}).expressions, product.name.text),
             product.done_flag});
        readings.insert(more.begin(), more.end());
      }
    }
    return readings;
  }

  bool is_supplied_by(const Reading& reading, const store::JobRecord* maker) {
    for (const std::vector<plan::Moment>& date : sample_of(reading.job)) {
      for (const scheduler::ProductId product : products_on(date, reading)) {
        if (std::ranges::binary_search(makers_of(product), maker)) {
          return true;
        }
      }
    }
    return false;
  }

  // These are the job's runs on its latest date, or on the one so many before that.
  std::vector<store::RunKey> keys_of(Id id, std::size_t dates_back) {
    std::map<time::Day, std::vector<plan::Run>, std::greater<>> runs;
    for (const plan::JobId job : catalog_.templates_of(*jobs_.at(id))) {
      for (const std::vector<plan::Moment>& date : sample_of(job)) {
        for (const plan::Moment& moment : date) {
          runs[moment.day].push_back({job, moment});
        }
      }
    }

    std::vector<store::RunKey> keys;
    if (dates_back < runs.size()) {
      for (const plan::Run& run : std::next(runs.begin(), static_cast<int>(dates_back))->second) {
        keys.push_back(catalog_.key(run));
      }
    }
    return keys;
  }

  // A job stands as the most worrying run of the last date on which it has registered ones. The
  // store is asked about all new jobs at once.
  void read_standings() {
    for (std::size_t dates_back = 0; dates_back < sampled_dates && !unread_.empty(); ++dates_back) {
      std::vector<store::RunKey> keys;
      for (const Id id : unread_) {
        std::ranges::move(keys_of(id, dates_back), std::back_inserter(keys));
      }

      for (std::optional<store::Record>& record : history_.find_all(keys)) {
        if (record) {
          count_run(std::move(*record));
        }
      }
      std::erase_if(unread_, [&](Id id) { return node(id).run.has_value(); });
    }
    unread_.clear();
  }

  void count_run(store::Record record) {
    const auto id = ids_.find(catalog_.job_table().job(record.job));
    if (id == ids_.end()) {
      return;
    }

    GraphNode run = run_node(std::move(record));
    GraphNode& job = node(id->second);
    if (!job.run || run.rank() <= job.rank()) {
      job.standing = run.standing;
      job.is_late = run.is_late;
      job.run = std::move(run.run);
    }
  }

  time::Day date_ = 0;
  absl::flat_hash_map<const store::JobRecord*, Id> ids_;
  absl::flat_hash_map<Id, const store::JobRecord*> jobs_;
  std::vector<Id> unread_;
  std::map<const plan::Schedule*, Sample> samples_;

  // Each list is sorted.
  std::map<scheduler::ProductId, std::vector<const store::JobRecord*>> makers_;
};

}  // namespace

std::unique_ptr<Neighbourhood> neighbourhood_of_job(StatusReader& reader, const std::string& name,
                                                    std::optional<time::Day> date) {
  return std::make_unique<JobNeighbourhood>(reader, name, date);
}

}  // namespace pwc::operations
