// A coordinator is put together here. Each declares its own datasets, so it can be read and
// submitted by itself.

#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/backend/oozie/instance_range.h"
#include "compiler/backend/oozie/job_names.h"

namespace pwc::backend::oozie {

class Coordinator {
 public:
  explicit Coordinator(ServerClock clock) : clock_(clock) {}

  // The result is the declared name, which is the dataset's own if Oozie takes that.
  std::string add_dataset(const Dataset& dataset, const time::Recurrence& instances,
                          const time::Zone& zone);

  // These return the name of the event.
  std::string add_input(const Dataset& dataset, const InstanceRange& range);
  std::string add_output(const Dataset& dataset, const InstanceRange& range);

  // The name is one that no event has yet.
  std::string new_event_name(const std::string& wanted);

  Markup finish(const std::string& name, const plan::Schedule& schedule, const time::Zone& zone,
                const plan::Controls& controls, const std::string& app_path) const;

  std::vector<Markup> inputs;
  std::vector<Markup> logic;
  std::vector<Markup> outputs;
  std::vector<Markup> configuration;
  std::optional<Markup> sla;

  std::set<std::string> event_names;

 private:
  // This gives the name of the dataset that a range counts in.
  const std::string& dataset_for(const Dataset& dataset, const InstanceRange& range);

  ServerClock clock_;
  std::vector<Markup> datasets_;
  std::set<std::string> dataset_names_;
  std::map<std::string, std::string> datasets_by_key_;

  // The map gives the position of the input that lists a dataset's single instances, or has a
  // range.
  std::map<std::string, std::size_t> inputs_by_key_;
};

}  // namespace pwc::backend::oozie
