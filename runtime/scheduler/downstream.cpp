#include "runtime/scheduler/downstream.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "runtime/plan/evaluate.h"

namespace pwc::scheduler {
namespace {

// Holds the needs of one date at a time, since a store may hold years.
class DownstreamSearch {
 public:
  DownstreamSearch(Catalog& catalog, store::Store& store) : catalog_(catalog), store_(store) {}

  std::vector<store::Record> from(std::span<const plan::Run> roots) {
    for (const plan::Run& root : roots) {
      reach(root);
    }

    // A run can need one of a later date, so the dates are swept until nothing more is found.
    for (std::size_t known = 0; known != reached_.size();) {
      known = reached_.size();
      for (auto day = store_.next_date(store::all_dates.first); day;
           day = store_.next_date(*day + 1)) {
        search(*day);
      }
    }

    std::ranges::sort(found_, {}, [](const store::Record& record) {
      return std::tuple(record.date, record.row);
    });
    return std::move(found_);
  }

 private:
  using Consumers = absl::flat_hash_map<std::string, std::vector<plan::Run>>;

  void search(plan::Day day) {
    const Consumers consumers = consumers_on(day);
    worklist_.clear();
    for (const auto& [name, runs] : consumers) {
      if (products_.contains(name)) {
        worklist_.push_back(name);
      }
    }

    absl::flat_hash_set<std::string> followed;
    while (!worklist_.empty()) {
      const std::string name = std::move(worklist_.back());
      worklist_.pop_back();

      const auto needed = consumers.find(name);
      if (needed != consumers.end() && !followed.contains(name) && follow(name, needed->second)) {
        followed.insert(name);
      }
    }
  }

  // Whether the product is remade for all of these consumers. It is the same for those of one plan.
  bool follow(const std::string& name, const std::vector<plan::Run>& consumers) {
    const plan::Plan* judged = nullptr;
    bool is_affected = false;
    bool are_all_affected = true;

    for (const plan::Run& consumer : consumers) {
      if (std::exchange(judged, &catalog_.plan(consumer)) != &catalog_.plan(consumer)) {
        is_affected = is_remade(name, consumer);
      }

      are_all_affected = are_all_affected && is_affected;
      if (is_affected) {
        visit(consumer);
      }
    }
    return are_all_affected;
  }

  Consumers consumers_on(plan::Day day) {
    Consumers consumers;
    for (const plan::Run& run : catalog_.runs_on(day)) {
      for (std::string& name : needs_of(run)) {
        consumers[std::move(name)].push_back(run);
      }
    }
    return consumers;
  }

  std::vector<std::string> needs_of(const plan::Run& run) const {
    const plan::Expressions& expressions = catalog_.plan(run).expressions;
    const plan::Action* action = catalog_.action(run);
    if (action == nullptr) {
      return plan::render(expressions, catalog_.job(run).needs, run.moment);
    }

    std::vector<std::string> names;
    for (const plan::Event& input : action->inputs) {
      for (std::string& uri : plan::render(expressions, input.uris, run.moment)) {
        names.push_back(plan::flag_path(uri, expressions.strings[input.done_flag]));
        names.push_back(std::move(uri));
      }
    }
    return names;
  }

  // A name with no date in it stands for different runs on different days.
  bool is_remade(const std::string& name, const plan::Run& consumer) {
    const auto has_reached = [&](const std::vector<plan::Run>& producers) {
      return std::ranges::any_of(producers, [&](const plan::Run& producer) {
        return reached_.contains(catalog_.key(producer));
      });
    };

    const std::vector<plan::Run> own = catalog_.producers(name, consumer);
    return has_reached(own.empty() ? catalog_.nearest_producers(name, consumer) : own) ||
           has_reached(catalog_.other_producers(name, consumer));
  }

  // A job with `skip` makes nothing, so nothing follows from it.
  void visit(const plan::Run& run) {
    const store::Record planned = catalog_.record(run);
    if (reached_.contains(planned.key) || planned.progress.state == store::State::Succeeded) {
      return;
    }

    if (std::optional<store::Record> record = store_.find(planned.key)) {
      found_.push_back(std::move(*record));
      reach(run);
    }
  }

  void reach(const plan::Run& run) {
    reached_.insert(catalog_.key(run));

    const plan::Expressions& expressions = catalog_.plan(run).expressions;
    for (std::string& name : plan::render(expressions, catalog_.job(run).products, run.moment)) {
      products_.insert(name);
      worklist_.push_back(std::move(name));
    }
  }

  Catalog& catalog_;
  store::Store& store_;
  absl::flat_hash_set<store::RunKey> reached_;
  absl::flat_hash_set<std::string> products_;
  std::vector<std::string> worklist_;
  std::vector<store::Record> found_;
};

}  // namespace

std::vector<store::Record> downstream_of(std::span<const plan::Run> roots, Catalog& catalog,
                                         store::Store& store) {
  return DownstreamSearch(catalog, store).from(roots);
}

}  // namespace pwc::scheduler
