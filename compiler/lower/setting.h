// A target may have to know a setting of a job before the job runs.

#pragma once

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

}  // namespace pwc::lower
