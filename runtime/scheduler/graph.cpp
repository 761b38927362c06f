#include "runtime/scheduler/graph.h"

#include <utility>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/producers.h"

namespace pwc::scheduler {

std::vector<NodeId> Graph::select(std::span<const plan::Run> runs) {
  node_ids_.reserve(node_ids_.size() + runs.size());

  std::vector<NodeId> added;
  for (const plan::Run& run : runs) {
    const NodeId id = add(run);
    if (!nodes_[id].is_selected) {
      nodes_[id].is_selected = true;
      added.push_back(id);
    }
  }

  for (const NodeId id : added) {
    if (nodes_[id].progress.state == State::Waiting) {
      link(id);
    }
  }
  return added;
}

NodeId Graph::add(const plan::Run& run) {
  const auto [entry, is_new] = node_ids_.try_emplace(catalog_.key(run));
  if (!is_new) {
    return entry->second;
  }

  Node node{.run = run};
  if (std::optional<Record> record = history_.find(entry->first)) {
    node.row = record->row;
    node.progress = std::move(record->progress);
  } else {
    node.excuse = excuse_for(run);
  }

  entry->second = nodes_.add(std::move(node));
  return entry->second;
}

Excuse Graph::excuse_for(const plan::Run& run) const {
  if (run.moment.day < history_.first_date(catalog_.job_name(run))) {
    return Excuse::BeforeFirstDate;
  }
  if (history_.is_pruned(run.moment.day)) {
    return Excuse::Pruned;
  }
  return is_isolated_ ? Excuse::NotSelected : Excuse::None;
}

void Graph::link(NodeId id) {
  if (std::exchange(nodes_[id].is_linked, true)) {
    return;
  }

  const plan::Run run = nodes_[id].run;
  const plan::Expressions& expressions = catalog_.plan().expressions;
  for (std::string& name : plan::render(expressions, catalog_.job(run).needs, run.moment)) {
    add_need(id, std::move(name));
  }
}

void Graph::add_need(NodeId consumer, std::string name) {
  const plan::Run run = nodes_[consumer].run;
  const ProductId id =
      add_product(std::move(name), run.moment.day, catalog_.action(run) != nullptr);

  Product& product = products_[id];
  if (!product.consumers.empty() && product.consumers.back() == consumer) {
    return;
  }

  product.consumers.push_back(consumer);
  nodes_[consumer].needs.push_back(id);
  nodes_[consumer].unmet_needs += product.is_met() ? 0 : 1;
}

ProductId Graph::add_product(std::string name, plan::Day day, bool is_input) {
  const auto id = static_cast<ProductId>(products_.size());
  const auto [entry, is_new] = product_ids_.try_emplace({name, day, is_input}, id);
  if (!is_new) {
    return entry->second;
  }

  Product product{.name = std::move(name)};
  std::vector<plan::Run> producers = catalog_.producers(product.name, day);

  if (is_input) {
    product.kind = Product::Kind::Input;
  } else if (producers.empty() && plan::is_uri(product.name)) {
    product.kind = Product::Kind::Path;
  } else if (producers.empty() && plan::is_external(catalog_.plan(), product.name)) {
    product.kind = Product::Kind::External;
  } else if (producers.empty()) {
    producers = catalog_.producers_before_range(product.name);
    product.kind = producers.empty() ? Product::Kind::Unproduced : Product::Kind::Made;
  }

  bool is_assumed = product.kind == Product::Kind::External;
  for (const plan::Run& run : producers) {
    const NodeId producer = add(run);
    Node& node = nodes_[producer];
    const bool holds = holds_back(node, product);

    node.products.push_back(id);
    product.producers.push_back(producer);
    product.unmet_producers += holds ? 1 : 0;
    is_assumed = is_assumed || (!is_input && !holds && !node.is_registered());
  }

  if (is_assumed) {
    assumptions_.push_back(id);
  }
  return products_.add(std::move(product));
}

bool Graph::holds_back(const Node& producer, const Product& product) {
  if (producer.is_registered() || producer.is_selected) {
    return producer.progress.state != State::Succeeded;
  }
  return product.kind == Product::Kind::Made && producer.excuse == Excuse::None;
}

std::optional<NodeId> Graph::find(const store::RunKey& key) const {
  const auto found = node_ids_.find(key);
  return found == node_ids_.end() ? std::nullopt : std::optional(found->second);
}

Record Graph::record(NodeId id) const {
  Record record = catalog_.record(nodes_[id].run);
  record.row = nodes_[id].row;
  record.progress = nodes_[id].progress;
  return record;
}

void Graph::update(NodeId id, RowId row, Progress progress, std::vector<NodeId>& affected) {
  Node& node = nodes_[id];
  const Node before{.row = node.row,
                    .progress = {.state = node.progress.state},
                    .is_selected = node.is_selected,
                    .excuse = node.excuse};
  node.row = row;
  node.progress = std::move(progress);

  for (const ProductId product : node.products) {
    const bool holds = holds_back(node, products_[product]);
    if (holds != holds_back(before, products_[product])) {
      count_producer(product, holds, affected);
    }
  }
}

void Graph::count_producer(ProductId id, bool holds, std::vector<NodeId>& affected) {
  Product& product = products_[id];
  const bool has_flipped = holds ? product.unmet_producers++ == 0 : --product.unmet_producers == 0;
  if (!has_flipped) {
    return;
  }

  for (const NodeId consumer : product.consumers) {
    std::uint32_t& unmet = nodes_[consumer].unmet_needs;
    if (holds ? unmet++ == 0 : --unmet == 0) {
      affected.push_back(consumer);
    }
  }
}

}  // namespace pwc::scheduler
