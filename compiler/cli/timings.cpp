#include "compiler/cli/timings.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <vector>

#include <fmt/core.h>

#include "runtime/store/address.h"
#include "runtime/store/timings.h"
#include "runtime/terminal/program.h"

namespace pwc::cli {
namespace {

std::int64_t median_seconds(std::vector<store::Duration> samples) {
  if (samples.empty()) {
    return 0;
  }

  std::ranges::sort(samples);
  const store::Duration middle =
      (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
  return std::max<std::int64_t>(0, std::chrono::round<std::chrono::seconds>(middle).count());
}

}  // namespace

dependencies::Timings read_timings(const std::string& store) {
  const store::Address address = store::parse_address(store);
  if (!store::exists(address)) {
    throw terminal::Failure(fmt::format("there is no store `{}`", address.file.string()));
  }

  const std::unique_ptr<store::Store> opened = store::open(address, store::Purpose::Inspect);
  const store::Transaction reading(*opened, store::Store::Access::Read);

  dependencies::Timings timings;
  for (const store::JobTimings& job : opened->timings().all()) {
    timings[job.job] = {median_seconds(job.durations), median_seconds(job.arrivals)};
  }
  return timings;
}

}  // namespace pwc::cli
