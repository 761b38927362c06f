// An alert says what is at the root of a run's trouble, and which reports that holds up.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "runtime/scheduler/graph.h"
#include "runtime/scheduler/pools.h"

namespace pwc::alerts {

struct Cause {
  // A run may be held up in several ways. The first of these is the one that most needs somebody.
  enum class Kind : std::uint8_t {
    Failed,
    SetAside,  // it is suspended, skipped or discarded
    Paused,
    Unregistered,
    Unproduced,  // nothing makes a product that it needs
    Data,
    Retrying,
    NotDue,
    Running,
    NotStarted,  // it lacks only a slot, a place in a pool or a runtime
    Succeeded
  };

  Kind kind = Kind::NotStarted;

  // This run is at the root.
  store::RunKey key;
  std::string id;

  // The text is a sentence about it, and the command is the one to type next, after `pwc-run`.
  std::string text;
  std::string command;

  // Causes have the same topic if one message does for them all.
  std::string topic;
  bool is_backfill = false;
};

// A report is a run with a deadline. Where none has one, the ends of the chains stand in.
struct HeldUp {
  // These are ids. The first deadline comes first.
  std::vector<std::string> reports;

  // So many runs are held up in all.
  std::size_t runs = 0;

  // Too many runs wait for all of them to be followed, so there may be more.
  bool is_partial = false;
};

// This follows a run's id, as "failed: exited with status 3" does.
std::string state_in_words(store::State state, const std::string& note);

// All the runs of a paused job have this one cause.
std::string pause_in_words(const std::string& job);

// The result has the other runs of the graph that cannot start before the roots have succeeded.
std::vector<scheduler::NodeId> runs_behind(const scheduler::Graph& graph,
                                           std::span<const scheduler::NodeId> roots);

// This follows the needs of runs, up to their causes and down to their reports. It lives within one
// transaction, and reads only as much as it is asked about.
class Chains {
 public:
  Chains(scheduler::PlanCatalog& catalog, store::Store& store, store::Time now)
      : catalog_(catalog),
        store_(store),
        now_(now),
        history_(&store),
        graph_(catalog, history_),
        pools_(catalog.job_table(), &store) {}

  // The causes come in the order of the records. A run that is in no plan any more has none.
  std::vector<std::optional<Cause>> causes_of(std::span<const store::Record> records);

  // The runs are of this plan's project, and the first of them is of this date.
  HeldUp held_up_by(std::span<const store::RunKey> roots, const plan::Plan& plan, time::Day date);

 private:
  struct Root {
    Cause::Kind kind = Cause::Kind::NotStarted;
    scheduler::NodeId run{};

    // Nothing makes this product.
    std::optional<scheduler::ProductId> product;
  };

  Root root_of(scheduler::NodeId id);
  void follow(scheduler::ProductId need, std::vector<scheduler::NodeId>& stack);
  std::vector<scheduler::ProductId> unmet_needs(scheduler::NodeId id);
  Root weightiest_root(scheduler::NodeId id, std::span<const scheduler::ProductId> needs);
  std::optional<Root> root_behind(scheduler::ProductId need, scheduler::NodeId consumer);
  Cause::Kind own_kind(scheduler::NodeId id) const;
  Cause describe(const Root& root);
  std::string explain_delay(scheduler::NodeId id, std::string& topic);

  void add_consumers(const plan::Plan& plan, time::Day date);
  std::vector<plan::Run> coming_runs(const plan::Plan& plan);

  scheduler::PlanCatalog& catalog_;
  store::Store& store_;
  store::Time now_;
  scheduler::History history_;
  scheduler::Graph graph_;
  scheduler::Pools pools_;

  // An entry is empty while what lies behind it is being followed.
  absl::flat_hash_map<scheduler::NodeId, std::optional<Root>> roots_;
  absl::flat_hash_map<scheduler::ProductId, std::optional<Root>> roots_of_products_;

  bool has_consumers_ = false;
  bool is_partial_ = false;
};

}  // namespace pwc::alerts
