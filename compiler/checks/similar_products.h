#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/checks/context.h"

namespace pwc::checks {

// The literal text of a name, without the punctuation inside its date. It is the same however
// the date is written.
std::string stem_of(const plan::Expressions& expressions, plan::TextId text);

// Finds the product that a need was probably meant to name.
class SimilarProducts {
 public:
  struct Similar {
    const dependencies::Supply* supply = nullptr;
    bool is_needed = false;
  };

  // A number that the need and a product pad differently.
  struct Respelling {
    const dependencies::Supply* supply = nullptr;
    std::string needed;
    std::string made;
  };

  explicit SimilarProducts(const Context& context);

  std::optional<Similar> nearest(const dependencies::Demand& demand);
  std::optional<Respelling> padded_otherwise(const dependencies::Demand& demand) const;

  // The products of the same line as `near` that differ from the need in their numbers alone.
  std::vector<const dependencies::Supply*> numbered_otherwise(
      const dependencies::Demand& demand, const dependencies::Supply& near) const;

  // The job whose id stands where a product should.
  std::optional<plan::JobId> job_named_as(const dependencies::Demand& demand) const;

 private:
  const Context& context_;
  std::map<std::string, Similar> by_stem_;
  std::map<std::string, const dependencies::Supply*> by_unpadded_stem_;
  std::unordered_map<std::string_view, plan::JobId> jobs_;

  // Those that nothing needs come first, and so win a tie.
  std::vector<std::string> stems_;

  std::size_t comparisons_ = 0;
};

}  // namespace pwc::checks
