#pragma once

#include <filesystem>
#include <optional>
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

struct AlertSearch {
  // Unless this is empty, an alert's summary or text must hold a match.
  std::string filter;
  bool is_only_undelivered = false;

  // The page has at most so many of the alerts whose numbers are below this.
  std::size_t limit = 0;
  std::int64_t before = INT64_MAX;
};

// The newest comes first. A search reads only so much, so a page may be short, or empty, and still
// have another after it. The result is the `before` of that page.
std::optional<std::int64_t> search_alerts(const Context& context, const AlertSearch& search,
                                          const Visit<AlertRow>& visit);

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
