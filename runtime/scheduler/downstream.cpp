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

// The search holds the needs of one date at a time, since a store may hold years.
class DownstreamSearch {
 public:
  DownstreamSearch(PlanCatalog& catalog, store::Store& store) : catalog_(catalog), store_(store) {}

  std::vector<store::Record> from(std::span<const plan::Run> roots, time::DateRange dates) {
    for (const plan::Run& root : roots) {
      reach(root);
    }

    // A run can need one of a later date, so the dates are swept until nothing more is found.
    for (std::size_t known = 0; known != reached_.size();) {
      known = reached_.size();
      for (auto day = store_.next_date(dates.first); day && *day <= dates.last;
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
  struct Consumer {
    plan::Run run;
    plan::Need need;
  };

  // Consumers are listed under each name by which a plan may have the product.
  using Consumers = absl::flat_hash_map<std::string, std::vector<Consumer>>;

  void search(time::Day day) {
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
      if (needed != consumers.end() && !followed.contains(name) && follow(needed->second)) {
        followed.insert(name);
      }
    }
  }

  // The result says whether the product is remade for all of these consumers. Those of one plan
  // mostly ask alike.
  bool follow(const std::vector<Consumer>& consumers) {
    const Consumer* judged = nullptr;
    bool is_affected = false;
    bool are_all_affected = true;

    for (const Consumer& consumer : consumers) {
      if (judged == nullptr || !ask_alike(*judged, consumer)) {
        judged = &consumer;
        is_affected = is_remade(consumer.need, consumer.run);
      }

      are_all_affected = are_all_affected && is_affected;
      if (is_affected) {
        visit(consumer.run);
      }
    }
    return are_all_affected;
  }

  bool ask_alike(const Consumer& one, const Consumer& other) const {
    return &catalog_.plan(one.run) == &catalog_.plan(other.run) &&
           one.need.name == other.need.name && !one.need.is_rewritten && !other.need.is_rewritten;
  }

  Consumers consumers_on(time::Day day) {
    Consumers consumers;
    for (const plan::Run& run : catalog_.runs_on(day)) {
      for (const plan::Need& need : needs_of(run)) {
        const auto& [text, flag] = need.name;
        consumers[without_origin(text)].push_back({run, need});
        if (flag && !flag->empty()) {
          consumers[without_origin(plan::flag_path(text, *flag))].push_back({run, need});
        }
      }
    }
    return consumers;
  }

  std::vector<plan::Need> needs_of(const plan::Run& run) const {
    const plan::Plan& plan = catalog_.plan(run);
    const plan::Action* action = catalog_.action(run);
    if (action == nullptr) {
      return catalog_.needs(run);
    }

    std::vector<plan::Need> needs;
    for (const plan::Event& input : action->inputs) {
      for (std::string& uri : plan::render(plan.expressions, input.uris, run.moment)) {
        needs.push_back(plan::need_for_input(plan, catalog_.local(run), input, std::move(uri)));
      }
    }
    return needs;
  }

  // A name with no date in it stands for different runs on different days.
  bool is_remade(const plan::Need& need, const plan::Run& consumer) {
    const auto has_reached = [&](const std::vector<plan::Run>& producers) {
      return std::ranges::any_of(producers, [&](const plan::Run& producer) {
        return reached_.contains(catalog_.key(producer));
      });
    };

    const std::vector<plan::Run> own = catalog_.producers(need, consumer);
    return has_reached(own.empty() ? catalog_.nearest_producers(need, consumer) : own) ||
           has_reached(catalog_.other_producers(need, consumer));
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

    for (const plan::ProductName& name :
         plan::products_of(catalog_.plan(run), catalog_.local(run))) {
      worklist_.push_back(without_origin(name.text));
      products_.insert(worklist_.back());
    }
  }

  PlanCatalog& catalog_;
  store::Store& store_;
  absl::flat_hash_set<store::RunKey> reached_;
  absl::flat_hash_set<std::string> products_;
  std::vector<std::string> worklist_;
  std::vector<store::Record> found_;
};

}  // namespace

std::string without_origin(const std::string& name) {
  return support::is_uri(name) ? support::split_uri(name).path : name;
}

std::vector<store::Record> downstream_of(std::span<const plan::Run> roots, PlanCatalog& catalog,
                                         store::Store& store, time::DateRange dates) {
  return DownstreamSearch(catalog, store).from(roots, dates);
}

}  // namespace pwc::scheduler
