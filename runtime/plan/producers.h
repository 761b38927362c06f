#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"
#include "runtime/plan/uri.h"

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
  std::vector<Run> of(std::string_view name, Day day);

 private:
  class Index;
  std::unique_ptr<Index> index_;
};

// In a pattern, `*` stands for any text.
bool matches_pattern(std::string_view pattern, std::string_view name);

// Whether the project declares that the product is made elsewhere.
bool is_external(const Plan& plan, std::string_view name);

}  // namespace pwc::plan
