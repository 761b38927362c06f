// A neighbourhood has the nodes around one run or job, and finds more of them as it is asked. It
// serves within one transaction.

#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/operations/graph_node.h"
#include "runtime/operations/need_index.h"
#include "runtime/operations/run_status.h"

namespace pwc::operations {

class Neighbourhood {
 public:
  enum class Id : std::uint32_t { Centre };

  struct Link {
    Id node{};

    // These pass between the two nodes.
    std::vector<std::string> products;
  };

  Neighbourhood(const Neighbourhood&) = delete;
  Neighbourhood& operator=(const Neighbourhood&) = delete;
  virtual ~Neighbourhood() = default;

  // Nodes and lists of links never move.
  const GraphNode& operator[](Id id) const { return nodes_[support::index_of(id)]; }

  // The most worrying comes first, and among equals the nearest in date. Data has none.
  const std::vector<Link>& links(Id id, Side side);

  // It is the centre's, or the date up to which the runs of jobs count.
  virtual time::Day date() const = 0;

  // A product had too many consumers, so only those of the nearest dates were found.
  bool is_cut_short() const { return need_index_ && need_index_->has_left_any_out(); }

 protected:
  using Found = std::map<Id, std::vector<std::string>>;

  explicit Neighbourhood(StatusReader& reader)
      : reader_(reader), catalog_(reader.catalog()), history_(&reader.store()) {}

  virtual Found find_upstream(Id id) = 0;
  virtual Found find_downstream(Id id) = 0;

  Id add(GraphNode node);

  GraphNode& node(Id id) { return nodes_[support::index_of(id)]; }

  GraphNode run_node(store::Record record);

  // Consumers share the node of a product that no run makes.
  Id data_node(const std::string& name, std::string family, DataSource source);

  // There is none for a product that some run makes.
  static std::optional<DataSource> source_of(const scheduler::Product& product);

  // What `latest` and `future` pick is not known from the plan, so each is one node.
  void add_picked_inputs(const plan::Run& run, Found& found);

  NeedIndex& need_index();

  StatusReader& reader_;
  scheduler::PlanCatalog& catalog_;
  scheduler::History history_;
  scheduler::Graph graph_{catalog_, history_};

 private:
  std::deque<GraphNode> nodes_;
  std::map<std::string, Id> data_nodes_;
  std::map<std::pair<Id, Side>, std::vector<Link>> links_;
  std::optional<NeedIndex> need_index_;
};

// The run need not be registered, if its id or the name's dates say which date it is on.
std::unique_ptr<Neighbourhood> neighbourhood_of_run(StatusReader& reader, const RunName& name);

// The date is by default the last on which the job's project has runs.
std::unique_ptr<Neighbourhood> neighbourhood_of_job(StatusReader& reader, const std::string& name,
                                                    std::optional<time::Day> date);

}  // namespace pwc::operations
