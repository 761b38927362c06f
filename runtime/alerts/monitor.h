// A monitor finds events, and raises alerts in the store. It has no I/O and no clock of its own.
//
// Each project's watch says how far it has been searched. So a search reads only the runs that have
// changed, and the unfinished ones once a deadline has passed. It reads in one transaction, which
// locks nobody out, and writes in another, unless some other runtime has moved the watch meanwhile.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/alerts/update.h"

namespace pwc::alerts {

// Each call makes its own transactions, and may throw what the store throws. Each takes the catalog
// that its caller has at hand, and reads a new one only if that is out of date.
class Monitor {
 public:
  struct Settings {
    // It watches this project, or else all.
    std::optional<store::ProjectId> project;

    // These are as in a Draft and as a forecast's default.
    std::string store_option;
    std::size_t slots = 1;
  };

  // It is given the runs that are late or will be, and that no runtime had found so before.
  using OnNews = std::function<void(std::span<const store::EventRecord>)>;

  Monitor(store::Store& store, Settings settings, OnNews on_news)
      : store_(store), settings_(std::move(settings)), on_news_(std::move(on_news)) {}

  // This comes before any job of a catalog starts, so that a kill cannot hide its failure. It does
  // nothing for a catalog that it has seen, and the result is then false.
  bool begin(scheduler::PlanCatalog& catalog, Time now);

  // The next search tells of this failure, even if the run is set back before then.
  void note_failure(const store::Record& record) { failures_.push_back(record); }

  // The flag is as for `gather`.
  void search(scheduler::PlanCatalog& catalog, Time now, bool is_leaving);

  // These are the projects as the last call found them.
  const std::vector<Project>& projects() const { return projects_; }

 private:
  scheduler::PlanCatalog& current(scheduler::PlanCatalog& catalog,
                                  std::optional<scheduler::PlanCatalog>& newer);
  std::vector<Update> read_updates(scheduler::PlanCatalog& catalog, Time now, bool is_leaving);
  std::vector<Update> read_warnings(std::span<const Update> updates,
                                    scheduler::PlanCatalog& catalog, Time now, bool is_leaving);
  bool write(std::vector<Update>& updates);

  store::Store& store_;
  Settings settings_;
  OnNews on_news_;

  // The projects are those of this edition of the store.
  std::optional<std::int64_t> edition_;
  std::vector<Project> projects_;

  // The watches were begun for a catalog of this edition.
  std::optional<std::int64_t> edition_begun_;

  std::vector<store::Record> failures_;
};

}  // namespace pwc::alerts
