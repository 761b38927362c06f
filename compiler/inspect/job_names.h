#pragma once

#include <string_view>
#include <vector>

namespace pwc::inspect {

// `sh_report_{date}` is also `sh_report`, and `report` as its source has it. The name itself comes
// first.
inline std::vector<std::string_view> names_for(std::string_view job_name) {
  const std::string_view undated = job_name.substr(0, job_name.rfind("_{"));
  if (undated == job_name) {
    return {job_name};
  }
  return {job_name, undated, undated.substr(undated.find('_') + 1)};
}

}  // namespace pwc::inspect
