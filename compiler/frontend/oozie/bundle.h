#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/frontend/oozie/coordinator/coordinator.h"

namespace pwc::frontend::oozie {

// A bundle is held as it is evaluated with one job's properties.
struct Bundle {
  struct Entry {
    EvaluatedText name;
    EvaluatedText path;
    std::vector<std::pair<std::string, Setting>> properties;

    // The flag is empty when it is unknown, or when an earlier entry has the same name.
    std::optional<bool> is_enabled;

    bool is_critical = false;
  };

  const xml::Element* root = nullptr;
  Configuration configuration;
  std::optional<time::Instant> kick_off;
  std::vector<Entry> entries;
};

// Reading a bundle also claims the coordinators of its entries.
Bundle read_bundle(const xml::Element& root, Submission& submission);

// Each enabled coordinator is started with the bundle's properties under those of its entry.
std::vector<coordinator::StartedCoordinator> start_bundle(const Bundle& bundle,
                                                          Submission& submission);

}  // namespace pwc::frontend::oozie
