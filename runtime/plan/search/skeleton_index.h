#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pwc::plan {

// The index finds, among many texts, the few that could spell the same name as another.
class SkeletonIndex {
 public:
  explicit SkeletonIndex(std::vector<std::string> skeletons);
  ~SkeletonIndex();

  // The candidates are positions in `skeletons`, ascending. None that can match is left out.
  std::vector<std::uint32_t> candidates(std::string_view skeleton);

 private:
  class Tables;
  std::unique_ptr<Tables> tables_;
};

}  // namespace pwc::plan
