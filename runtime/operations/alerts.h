#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/operations/context.h"
#include "runtime/store/outbox.h"

namespace pwc::operations {

struct AlertRow {
  store::AlertRecord alert;
  std::vector<store::DeliveryRecord> deliveries;

  // The name is empty unless a plan has given one.
  std::string project;

  bool is_delivered() const;
};

// The result has the latest alerts, and all that are undelivered. The oldest comes first.
std::vector<AlertRow> list_alerts(const Context& context);

struct Trial {
  std::string project;
  store::Channel channel = store::Channel::Command;

  // It is empty if the alert has gone.
  std::string problem;
};

// This sends a trial alert through each channel of a plan file, or with an empty path, of each
// project in the store. It writes nothing, and makes the process's one process::EventLoop.
std::vector<Trial> send_trial_alerts(const Context& context, const std::filesystem::path& plan);

}  // namespace pwc::operations
