// An estate is a made-up project, with the truth about how long its runs take and when its data
// comes. All of it follows from a seed.

#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "runtime/store/record.h"
#include "tests/runtime/scheduler/project.h"

namespace pwc::forecast::testing {

struct EstateSpec {
  std::uint64_t seed = 1;

  // Each has ten daily jobs: three loads, two that clean, three sums in the pool, and two reports.
  int services = 30;

  // Without noise, every day is like the one before.
  bool has_noise = true;
};

class Estate {
 public:
  // The truth is drawn for so many dates from the first.
  Estate(const EstateSpec& spec, time::Day first_date, int days);

  // It has a pool, and no deadlines.
  plan::Plan plan() const;

  std::size_t slots() const;

  // These are the names of the jobs that nothing needs.
  const std::vector<std::string>& reports() const { return reports_; }

  store::Duration duration_of(const store::Record& record) const;

  store::Time arrival_of(const std::string& path) const { return arrivals_.at(path); }

  // These take the engine's own numbers, which the standard fixes, unlike its distributions.
  double uniform(double least, double most);

 private:
  bool happens(double chance) { return spec_.has_noise && uniform(0, 1) < chance; }

  double log_normal(double sigma);

  void add_service(int service, std::vector<std::string>& earlier);
  void add_job(const std::string& name, std::vector<scheduler::testing::Dated> needs);
  void add_feed(const std::string& name);
  void add_hourly_job(const std::string& name);

  EstateSpec spec_;
  time::Day first_date_;
  int days_;
  std::mt19937_64 engine_;

  // On each day, all jobs take this many times as long as usual.
  std::vector<double> slowness_;

  scheduler::testing::Project project_;
  std::vector<std::string> reports_;

  // The first is by the run's id, and the second by path.
  std::map<std::string, store::Duration> durations_;
  std::map<std::string, store::Time> arrivals_;
};

}  // namespace pwc::forecast::testing
