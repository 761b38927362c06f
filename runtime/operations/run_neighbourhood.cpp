// A run's neighbours are the runs and outside data that it needs, and the runs that need it.

#include <algorithm>

#include <absl/container/flat_hash_map.h>

#include "runtime/operations/lookup.h"
#include "runtime/operations/neighbourhood.h"
#include "runtime/operations/planned_run.h"
#include "runtime/plan/describe.h"
#include "runtime/scheduler/inputs.h"

namespace pwc::operations {
namespace {

// Nothing is looked for here. A run's note says what its runtime last found to be missing.
bool is_noted_as_missing(const plan::ProductName& data, const store::Progress& consumer,
                         const plan::Action* action) {
  const auto is_noted = [&](const std::string& path) {
    return consumer.note.starts_with(
        scheduler::describe({scheduler::InputReason::Kind::Missing, path}));
  };

  const std::string uri =
      action == nullptr ? data.text : support::on_name_node(data.text, action->name_node);
  return is_noted(uri) || is_noted(plan::flag_path(uri, data.done_flag.value_or("")));
}

class RunNeighbourhood final : public Neighbourhood {
 public:
  RunNeighbourhood(StatusReader& reader, const RunName& name) : Neighbourhood(reader) {
    store::Record record = find_centre(name);
    const std::optional<plan::Run> run = catalog_.run_of(record);
    add_run(std::move(record), run);

    store::Store& store = reader.store();
    store_dates_ = {store.next_date(store::all_dates.first).value_or(date()),
                    store.last_date().value_or(date())};
  }

  time::Day date() const override { return (*this)[Id::Centre].run->date; }

 private:
  struct Consumer {
    plan::Run run;
    scheduler::ProductId product{};
  };

  store::Record find_centre(const RunName& name) {
    if (std::optional<store::Record> record = look_up_run(reader_.store(), name)) {
      return *record;
    }

    const std::optional<plan::Run> run = find_planned_run(reader_.store(), catalog_, name);
    return run ? catalog_.record(*run) : find_run(reader_.store(), name);
  }

  Id add_run(store::Record record, std::optional<plan::Run> run) {
    const auto [entry, is_new] = ids_.try_emplace(record.key);
    if (is_new) {
      // A consumer's plan may have an outdated definition of its producer.
      if (run && !catalog_.is_current(*run)) {
        run = catalog_.run_of(record);
      }
      entry->second = add(run_node(std::move(record)));
      runs_[entry->second] = run;
    }
    return entry->second;
  }

  Found find_upstream(Id id) override {
    const std::optional<plan::Run> run = runs_.at(id);
    Found found;
    if (!run) {
      return found;
    }

    for (const Reading& reading : readings_of(catalog_, run->job)) {
      const std::vector<plan::Need> needs = needs_of(catalog_, reading, run->moment);

      for (const scheduler::ProductId product : graph_.find_products(needs, *run)) {
        if (const std::optional<DataSource> source = source_of(graph_[product])) {
          found[add_data(id, reading, {graph_[product].name, needs.front().name.done_flag},
                         *source)];
        }
        for (const scheduler::NodeId producer : graph_[product].producers) {
          found[add_producer(id, producer, product)].push_back(graph_[product].name);
        }
      }
    }
    add_picked_inputs(*run, found);
    return found;
  }

  Id add_data(Id consumer, const Reading& reading, const plan::ProductName& data,
              DataSource source) {
    const plan::Run run{reading.job};
    const Id id = data_node(
        data.text, plan::describe(catalog_.plan(run).expressions, reading.entry.text), source);

    if (source == DataSource::Awaited) {
      const bool is_provided = history_.is_provided(catalog_.job_record(run).project, data.text);
      node(id).standing = is_provided ? Standing::Provided : Standing::Missing;
    } else if (is_noted_as_missing(data, node(consumer).run->progress, catalog_.action(run))) {
      node(id).standing = Standing::Missing;
    }
    return id;
  }

  // What it means that a run is not registered depends on who needs it.
  Id add_producer(Id consumer, scheduler::NodeId producer, scheduler::ProductId product) {
    const auto known = ids_.find(graph_[producer].key);
    const Id id = known != ids_.end() ? known->second
                                      : add_run(graph_.record(producer), graph_[producer].run);

    GraphNode& made = node(id);
    if (made.standing != Standing::Planned && made.standing != Standing::Assumed) {
      return id;
    }

    const scheduler::Exemption exemption = graph_.exemption(producer, product);
    const Standing needer = node(consumer).standing;
    if (exemption != scheduler::Exemption::None) {
      made.standing = Standing::Assumed;
      made.exemption = exempt_run(graph_, producer, exemption);
    } else if (needer <= Standing::Waiting) {
      made.standing = Standing::Unregistered;
      made.exemption.reset();
    }
    return id;
  }

  Found find_downstream(Id id) override {
    const std::optional<plan::Run> run = runs_.at(id);
    const std::vector<Consumer> consumers = run ? consumers_of(*run) : std::vector<Consumer>();

    std::vector<store::RunKey> keys;
    keys.reserve(consumers.size());
    for (const Consumer& consumer : consumers) {
      keys.push_back(catalog_.key(consumer.run));
    }

    Found found;
    auto consumer = consumers.begin();
    for (std::optional<store::Record>& record : history_.find_all(keys)) {
      const Id other =
          add_run(record ? std::move(*record) : catalog_.record(consumer->run), consumer->run);
      found[other].push_back(graph_[consumer->product].name);
      ++consumer;
    }
    return found;
  }

  std::vector<Consumer> consumers_of(const plan::Run& producer) {
    const store::RunKey key = catalog_.key(producer);
    absl::flat_hash_map<scheduler::ProductId, bool> verdicts;

    const auto is_made_by_producer = [&](scheduler::ProductId product) {
      const auto [verdict, is_new] = verdicts.try_emplace(product);
      if (is_new) {
        verdict->second = std::ranges::any_of(
            graph_[product].producers, [&](scheduler::NodeId id) { return graph_[id].key == key; });
      }
      return verdict->second;
    };

    std::vector<Consumer> consumers;
    for (const plan::ProductName& name :
         plan::products_of(catalog_.plan(producer), catalog_.local(producer))) {
      for (const NeedIndex::Demand& demand :
           need_index().demands_for(name, producer.moment.day, dates_served(producer, name))) {
        for (const plan::Moment& moment : demand.moments) {
          const plan::Run consumer{demand.reading->job, moment};
          const std::vector<scheduler::ProductId> products =
              products_for(demand, consumer, producer);

          if (const auto made = std::ranges::find_if(products, is_made_by_producer);
              made != products.end()) {
            consumers.push_back({consumer, *made});
          }
        }
      }
    }
    return consumers;
  }

  // A run that rewrites a product does not wait for itself or its job's later runs, and only its
  // own needs say whether it does that.
  std::vector<scheduler::ProductId> products_for(const NeedIndex::Demand& demand,
                                                 const plan::Run& consumer,
                                                 const plan::Run& producer) {
    if (consumer.moment.time <= producer.moment.time &&
        catalog_.job_name(consumer) == catalog_.job_name(producer)) {
      return graph_.find_products(needs_of(catalog_, *demand.reading, consumer.moment), consumer);
    }
    return graph_.find_products({&demand.need, 1}, consumer);
  }

  // A name with no date in it is needed on every date, but from this run only until it is made
  // again. The result has all the store's dates that the run serves, and may have some more.
  time::DateRange dates_served(const plan::Run& producer, const plan::ProductName& name) {
    const time::Day day = producer.moment.day;
    const auto serves = [&](time::Day other) {
      return std::ranges::count(catalog_.producers({name}, {producer.job, {other}}), producer) > 0;
    };

    time::Day reach = 1;
    while (day + reach <= store_dates_.last && serves(day + reach)) {
      reach *= 2;
    }
    return {store_dates_.first < day && serves(day - 1) ? store_dates_.first : day,
            std::clamp(store_dates_.last, day, day + reach - 1)};
  }

  time::DateRange store_dates_;
  absl::flat_hash_map<store::RunKey, Id> ids_;

  // A run that is in no plan any more has none.
  absl::flat_hash_map<Id, std::optional<plan::Run>> runs_;
};

}  // namespace

std::unique_ptr<Neighbourhood> neighbourhood_of_run(StatusReader& reader, const RunName& name) {
  return std::make_unique<RunNeighbourhood>(reader, name);
}

}  // namespace pwc::operations
