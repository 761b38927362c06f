// Builds small plans without a front end.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/ir/program.h"

namespace pwc::scheduler::testing {

// A product's name ends in `_` and the run's date, moved by `days`.
struct Dated {
  std::string name;
  int days = 0;
};

struct HookSpec {
  plan::Hook::Kind kind;
  std::vector<std::pair<std::string, std::string>> properties;
};

// Its runs have the ids NAME_DATE, and unless told make the product of that name.
struct BatchSpec {
  std::string name;
  std::vector<Dated> needs;
  std::vector<Dated> products;
  std::int64_t priority = 1;
  plan::Batch::State state = plan::Batch::State::Wait;
  std::int32_t time_of_day = 0;
  std::int32_t period = 0;

  // Seconds after the midnight that starts the run's date.
  std::optional<std::int64_t> start_after;

  std::vector<HookSpec> hooks;
  bool makes_its_id = true;
};

// Its actions have the ids NAME@K. Its datasets have an instance an hour from `start`, at
// /NAME/INDEX with the flag `_SUCCESS`; action K reads the index K - 1 when it is hourly.
struct CoordinatorSpec {
  std::string name;
  std::string start = "2027-01-01T00:00Z";
  time::Recurrence::Unit unit = time::Recurrence::Unit::Minute;
  std::int64_t count = 60;
  int actions = 3;
  plan::Controls controls;
  std::vector<std::string> inputs;
  std::string output;

  // Reads `latest(0)` of the inputs.
  bool reads_latest = false;

  // Any one of the inputs will do.
  bool takes_any = false;
};

time::Day day_of(const std::string& date);
time::Instant instant_of(const std::string& time);

class Project {
 public:
  explicit Project(const std::string& zone = "UTC", const std::string& name = "");

  // The plan has what pwc.toml would set, but for the dates.
  explicit Project(plan::Plan settings);

  Project& add(const BatchSpec& spec);
  Project& add(const CoordinatorSpec& spec);

  const plan::Plan& plan() const { return program_.plan(); }

 private:
  plan::Entry entry(const Dated& product);
  plan::TextId uri(const std::string& dataset, ir::Number index);

  ir::Program program_;
};

}  // namespace pwc::scheduler::testing
