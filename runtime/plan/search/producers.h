#pragma once

#include <memory>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/plan/products.h"
#include "runtime/support/uri.h"

namespace pwc::plan {

// The runs that make a product are found from its name alone.
class Producers {
 public:
  // The plan must outlive this.
  explicit Producers(const Plan& plan);
  ~Producers();

  // This gives the runs that a consumer on `day` waits for, by the rule in producer_rule.h, or none
  // when nothing ever makes the name. They are in the order of `runs_on`, each once.
  std::vector<Run> of(const ProductName& name, time::Day day);

  // Here the consumer is one run. If it makes the data too, it waits for other jobs and for the
  // earlier runs of its own, but never for itself.
  std::vector<Run> awaited_by(const Run& consumer, const Need& need);

 private:
  class Index;
  std::unique_ptr<Index> index_;
};

}  // namespace pwc::plan
