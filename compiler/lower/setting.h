// A target may have to know a setting of a job before the job runs.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::lower {

struct Setting {
  // The name is the setting's word in the source.
  std::string_view name;

  plan::List entries;

  // These hold for every run, unless the setting varies.
  std::vector<std::string> values;
  bool varies = false;

  // These two are for a setting that is no list.
  plan::TextId text() const { return entries.front().text; }

  const std::string& value() const { return values.front(); }
};

Setting lower_setting(const plan::Plan& plan, std::string_view name, plan::List entries);

// A coordinator may have more runs than can be visited.
inline constexpr std::size_t max_compared_runs = 100'000;

// This gives the value that the job's first `count` runs share, or nothing if they differ. A job
// without runs has the value 0.
std::optional<std::int64_t> common_value(
    const plan::Plan& plan, const plan::Job& job, std::size_t count,
    const std::function<std::int64_t(const plan::Moment&)>& value_of);

}  // namespace pwc::lower
