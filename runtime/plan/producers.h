#pragma once

#include <memory>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/plan/products.h"
#include "runtime/support/uri.h"

namespace pwc::plan {

// Finds the runs that make a product, given only its name.
class Producers {
 public:
  // The plan must outlive this.
  explicit Producers(const Plan& plan);
  ~Producers();

  // The runs that a consumer on `day` waits for: all that give this name on that date or earlier,
  // or failing those, on the first later date. A name with no date in it means only the latest
  // date, up to `day`, on which it is made. Empty when nothing ever makes it. In the order of
  // `runs_on`, each once.
  std::vector<Run> of(const ProductName& name, time::Day day);

  // The same for one run. If it makes the data too, it waits for other jobs and for the earlier
  // runs of its own, but never for itself.
  std::vector<Run> awaited_by(const Run& consumer, const Need& need);

 private:
  class Index;
  std::unique_ptr<Index> index_;
};

}  // namespace pwc::plan
