// The graph holds runs and the products between them. A product is a node of its own, with a count
// of the producers that hold it back, so many producers and many consumers cost their sum.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "runtime/scheduler/exemptions.h"
#include "runtime/scheduler/history.h"
#include "runtime/scheduler/plan_catalog.h"
#include "runtime/scheduler/services.h"

namespace pwc::scheduler {

enum class NodeId : std::uint32_t {};
enum class ProductId : std::uint32_t {};

// Most runs and products have only a few edges.
template <class Id>
using Edges = absl::InlinedVector<Id, 4>;

// The edge leads from a producer to its product.
struct OutputEdge {
  ProductId product{};

  // The exemption says why the product's consumers do not wait for the run while it is
  // unregistered.
  Exemption exemption = Exemption::None;
};

struct Node {
  plan::Run run;
  store::RunKey key;
  RowId row = RowId::None;

  // It is larger than all the rest, so it is null until something has happened to the run.
  std::unique_ptr<Progress> own_progress;
  static inline const Progress no_progress;

  // A selected run is this process's business to run. The others are here as producers.
  bool is_selected = false;

  // These three hold once it is linked.
  bool is_linked = false;
  std::uint32_t unmet_needs = 0;
  Edges<ProductId> needs;

  // Only the products that some linked run needs are listed.
  absl::InlinedVector<OutputEdge, 2> outputs;

  bool is_registered() const { return row != RowId::None; }

  const Progress& progress() const { return own_progress ? *own_progress : no_progress; }
};

struct Product {
  enum class Kind : std::uint8_t {
    Made,       // there once all of its producers have succeeded
    Input,      // a coordinator's: looked for, and held back by producers that did not make it
    Foreign,    // held back only by the registered producers of other plans
    Path,       // made outside the project, and looked for
    Awaited,    // made outside the project, and there once it is provided
    External,   // made outside the project, and taken on trust
    Unproduced  // never there
  };

  // The name is spelt as the first consumer writes it.
  std::string name;
  Kind kind = Kind::Made;

  // Other plans than the consumers' may make the same name. The consumers then need that too.
  std::optional<ProductId> foreign;

  std::uint32_t unmet_producers = 0;
  Edges<NodeId> producers;
  Edges<NodeId> consumers;

  bool is_met() const { return unmet_producers == 0 && kind != Kind::Unproduced; }
};

// An assumed product counts as met though no success of a producer is on record.
struct Assumption {
  ProductId product{};

  // This is the first producer that is exempt. A product that is declared external has none.
  std::optional<NodeId> producer;
  Exemption exemption = Exemption::None;
};

class Graph {
 public:
  // In an isolated graph, nothing waits for a run that is neither selected nor registered.
  Graph(PlanCatalog& catalog, History& history, bool is_isolated = false)
      : catalog_(catalog), history_(history), exemptions_(catalog, history, is_isolated) {}

  PlanCatalog& catalog() const { return catalog_; }

  History& history() const { return history_; }

  std::size_t size() const { return nodes_.size(); }

  // Nodes and products never move, but `select` and `link` add to their edges.
  const Node& operator[](NodeId id) const { return *nodes_[id]; }

  const Product& operator[](ProductId id) const { return *products_[id]; }

  // The runs are added, and those that wait are linked. The result has the newly selected ones.
  std::vector<NodeId> select(std::span<const plan::Run> runs);

  // Linking adds a run's needs and their producers, unless that is done already.
  void link(NodeId id);

  // This gives what linking would add for these needs, but leaves their consumer out of the graph.
  std::vector<ProductId> find_products(std::span<const plan::Need> needs,
                                       const plan::Run& consumer);

  std::optional<NodeId> find(const store::RunKey& key) const;
  std::string id_of(NodeId id) const;
  Record record(NodeId id) const;

  // The consumers that the update frees or holds back are appended to `affected`.
  void update(NodeId id, RowId row, Progress progress, std::vector<NodeId>& affected);

  Exemptions& exemptions() const { return exemptions_; }

  Exemption exemption(NodeId producer, ProductId product) const;
  bool holds_back(NodeId producer, ProductId product) const;

  // The product is an awaited one, and is provided or not to the consumer's project.
  bool is_provided(NodeId consumer, ProductId product) const;

  std::span<const Assumption> assumptions() const { return assumptions_; }

 private:
  // The pair is the slot and the name of a node's own key.
  using NodeKey = std::pair<time::Instant, std::string_view>;

  // Consumers share products if they have one plan and date, and `Exemptions::is_before_project`.
  using Cohort = std::tuple<const plan::Plan*, time::Day, bool>;

  // The view is of the product's own name.
  using ProductKey = std::pair<std::string_view, Cohort>;

  // Data is known by its name as written and as compared, its cohort, and whether an action needs
  // it.
  using DataKey = std::tuple<std::string, plan::ProductName, Cohort, bool>;

  // A request says what a product that is not counted yet was added for.
  struct ProductRequest {
    plan::Need need;
    plan::Run consumer;

    // The runs are as the consumer's plan has them. Their nodes may be from other plans.
    std::vector<plan::Run> producers;
  };

  // Nodes and products are added first and counted later, so that the store is asked in batches.
  NodeId add(const plan::Run& run);
  void add_needs(NodeId id);
  void add_need(NodeId consumer, ProductId id);
  ProductId find_product(const plan::Need& need, const plan::Run& consumer);
  bool can_be_shared(ProductId id, const plan::Run& consumer) const;
  ProductId add_product(const plan::Need& need, const plan::Run& consumer);
  ProductId add_product(std::string name, Product::Kind kind, ProductRequest request);
  void read_new_nodes();
  void count_new_products();
  Exemption find_exemption(Product::Kind kind, const ProductRequest& request,
                           const plan::Run& producer);
  void count_product(ProductId id, const ProductRequest& request);

  void count_producer(ProductId id, bool holds, std::vector<NodeId>& affected);

  PlanCatalog& catalog_;
  History& history_;

  // It remembers what it has looked up.
  mutable Exemptions exemptions_;

  support::Store<NodeId, std::unique_ptr<Node>> nodes_;
  support::Store<ProductId, std::unique_ptr<Product>> products_;
  absl::flat_hash_map<NodeKey, NodeId> node_ids_;
  absl::flat_hash_map<ProductKey, ProductId> product_ids_;
  absl::flat_hash_map<DataKey, ProductId> data_ids_;
  std::vector<Assumption> assumptions_;

  std::size_t read_nodes_ = 0;
  std::size_t counted_products_ = 0;
  std::vector<ProductRequest> requests_;
};

// A blocker keeps a product from being there. One that nothing makes has no producer.
struct Blocker {
  ProductId product{};
  std::optional<NodeId> producer;
};

// A product that is not met has at least one.
std::vector<Blocker> blockers_of(const Graph& graph, ProductId id);

}  // namespace pwc::scheduler
