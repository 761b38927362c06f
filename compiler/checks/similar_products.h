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

// A stem is the literal text of a name, without the punctuation inside its date. It is the same
// however the date is written.
std::string stem_of(const plan::Expressions& expressions, plan::TextId text);

// This class finds the product that a need was probably meant to name.
class SimilarProducts {
 public:
  struct Similar {
    const dependencies::Supply* supply = nullptr;
    bool is_needed = false;
  };

  // The need and a product pad this number differently.
  struct Respelling {
    const dependencies::Supply* supply = nullptr;
    std::string needed;
    std::string made;
  };

  explicit SimilarProducts(const Context& context);

  std::optional<Similar> nearest(const dependencies::Demand& demand);
  std::optional<Respelling> padded_otherwise(const dependencies::Demand& demand) const;

  // These products are of the same line as `near`, and differ from the need in their numbers alone.
  std::vector<const dependencies::Supply*> numbered_otherwise(
      const dependencies::Demand& demand, const dependencies::Supply& near) const;

  // A job's id may have been written where a product should stand.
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
