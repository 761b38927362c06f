#include "runtime/operations/provide.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "runtime/operations/audit.h"
#include "runtime/operations/error.h"
#include "runtime/operations/lookup.h"
#include "runtime/operations/similar_names.h"
#include "runtime/scheduler/plan_catalog.h"

namespace pwc::operations {
namespace {

// A project's jobs may be defined by several plans.
std::vector<std::string> awaited_patterns(store::Store& store, const scheduler::JobTable& job_table,
                                          store::ProjectId project) {
  std::set<store::PlanId> plans;
  for (const store::JobRecord& job : job_table.jobs()) {
    if (job.project == project && !job.has_left()) {
      plans.insert(job.plan);
    }
  }

  std::vector<std::string> patterns;
  for (const store::PlanId id : plans) {
    const auto plan = scheduler::shared_stored_plan(store, id);
    patterns.insert(patterns.end(), plan->awaited_products.begin(), plan->awaited_products.end());
  }
  return patterns;
}

// This looks at what some runs of some projects need.
class ConsumerSearch {
 public:
  ConsumerSearch(store::Store& store, scheduler::PlanCatalog& catalog, const std::string& product)
      : store_(store), catalog_(catalog), product_(product) {}

  void search(const std::vector<store::Record>& records,
              const std::vector<store::ProjectRecord>& projects) {
    for (const store::Record& record : records) {
      const std::optional<plan::Run> run = catalog_.run_of(record);
      if (run && std::ranges::count(projects, catalog_.job_record(*run).project,
                                    &store::ProjectRecord::id) > 0) {
        add_needs(record, *run);
      }
    }
  }

  std::vector<store::Record> take_consumers() { return std::move(consumers_); }

  std::vector<std::string> similar_products() {
    std::vector<std::string> lacking;
    for (const auto& [name, project] : others_) {
      if (!store_.provisions().find(project, name)) {
        lacking.push_back(name);
      }
    }
    return similar_names(product_, lacking);
  }

 private:
  void add_needs(const store::Record& record, const plan::Run& run) {
    const plan::Plan& plan = catalog_.plan(run);
    if (plan.awaited_products.empty()) {
      return;
    }

    bool is_consumer = false;
    for (const plan::Need& need : catalog_.needs(run)) {
      if (need.as_written() == product_) {
        is_consumer = true;
      } else if (plan::is_awaited(plan, need.as_written())) {
        others_.emplace(need.as_written(), catalog_.job_record(run).project);
      }
    }

    if (is_consumer) {
      consumers_.push_back(record);
    }
  }

  store::Store& store_;
  scheduler::PlanCatalog& catalog_;
  const std::string& product_;

  std::vector<store::Record> consumers_;
  std::set<std::pair<std::string, store::ProjectId>> others_;
};

[[noreturn]] void refuse_product(const std::string& product, std::vector<std::string> similar,
                                 std::vector<std::string> patterns) {
  constexpr std::size_t max_patterns = 3;

  if (similar.empty()) {
    similar = similar_names(product, patterns);
  }
  if (similar.empty()) {
    patterns.resize(std::min(patterns.size(), max_patterns));
    similar = std::move(patterns);
  }
  throw Error(Error::Kind::NoSuchProduct, fmt::format("no project awaits `{}`", product), "",
              std::move(similar));
}

std::vector<std::string> timed_out_consumers(store::Store& store, scheduler::PlanCatalog& catalog,
                                             const std::string& product,
                                             const std::vector<store::ProjectRecord>& projects) {
  std::vector<store::Record> records = store.failures();
  std::erase_if(records, [](const store::Record& record) {
    return record.progress.state != store::State::TimedOut;
  });

  ConsumerSearch search(store, catalog, product);
  search.search(records, projects);

  std::vector<std::string> ids;
  for (store::Record& record : search.take_consumers()) {
    ids.push_back(std::move(record.id));
  }
  return ids;
}

// The result has the projects that await the product.
std::vector<store::ProjectRecord> find_takers(store::Store& store, const ProvideRequest& request,
                                              ProvideResult& result) {
  const store::Transaction reading(store, store::Store::Access::Read);
  scheduler::PlanCatalog catalog(store);

  const std::vector<store::ProjectRecord> projects = chosen_projects(store, request.project);
  std::vector<store::ProjectRecord> takers;
  std::vector<std::string> all_patterns;

  for (const store::ProjectRecord& project : projects) {
    const std::vector<std::string> patterns =
        awaited_patterns(store, catalog.job_table(), project.id);
    const auto fits = [&](const std::string& pattern) {
      return plan::matches_pattern(pattern, request.product);
    };

    // What was provided can be taken back though it is no longer awaited.
    if (std::ranges::any_of(patterns, fits) ||
        (request.undoes && store.provisions().find(project.id, request.product))) {
      takers.push_back(project);
    }
    all_patterns.insert(all_patterns.end(), patterns.begin(), patterns.end());
  }

  // A pattern fits itself, but providing it would provide none of its products.
  const bool is_pattern = request.product.find('*') != std::string::npos &&
                          std::ranges::count(all_patterns, request.product) > 0;

  ConsumerSearch search(store, catalog, request.product);
  search.search(store.waiting(), takers.empty() ? projects : takers);
  if (is_pattern) {
    throw Error(Error::Kind::BadProduct,
                fmt::format("`{}` is a pattern, and not one product", request.product), "",
                search.similar_products());
  }
  if (takers.empty()) {
    refuse_product(request.product, search.similar_products(), std::move(all_patterns));
  }

  result.consumers = search.take_consumers();
  result.timed_out = timed_out_consumers(store, catalog, request.product, takers);
  if (result.consumers.empty() && result.timed_out.empty()) {
    result.similar = search.similar_products();
  }
  return takers;
}

}  // namespace

ProvideResult provide(const Context& context, const ProvideRequest& request) {
  using Access = store::Store::Access;
  const auto store = open_for_change(context, request.is_dry_run);

  ProvideResult result;
  const std::vector<store::ProjectRecord> takers = find_takers(*store, request, result);

  store::AuditRecord audit =
      begin_audit_record(context, request.undoes ? "unprovide" : "provide",
                         request.project.empty() ? "" : "project " + request.project);
  store::Transaction transaction(*store, request.is_dry_run ? Access::Read : Access::Write);
  store::Provisions& provisions = store->provisions();

  Effect effect(audit);
  effect.add(request.product);
  effect.add(result.consumers);

  for (const store::ProjectRecord& project : takers) {
    if (provisions.find(project.id, request.product).has_value() != request.undoes) {
      result.unchanged.push_back(project);
    } else {
      result.changed.push_back(project);
      effect.add(static_cast<std::int64_t>(project.id));
    }
  }

  result.digest = effect.confirm(request.shown);
  if (request.is_dry_run) {
    return result;
  }

  for (const store::ProjectRecord& project : result.changed) {
    if (request.undoes) {
      provisions.remove(project.id, request.product);
    } else {
      provisions.add(project.id, request.product, audit.time);
    }
    audit.names = {request.product};
  }

  store->audit_log().add(audit);
  transaction.commit();
  store->sync();
  return result;
}

}  // namespace pwc::operations
