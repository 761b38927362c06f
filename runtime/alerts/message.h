// An alert is put into words and into JSON once, when it is raised. docs/alerts.md has the members.

#pragma once

#include <span>
#include <string>

#include "runtime/alerts/events.h"

namespace pwc::alerts {

struct Draft {
  const Project& project;
  Time now;

  // There is at least one, all of one kind and audience. The alert is named for the first.
  std::span<const Finding> findings;
  HeldUp held_up;

  // A suggested command ends in this, so that it finds the same store.
  std::string store_option;
};

store::AlertRecord compose(const Draft& draft);

// A trial alert is about no run. The origin is a clause that says who asked for it.
store::AlertRecord compose_trial(const Project& project, Time now, std::string_view origin);

// This adds the member `text` to an alert's JSON, which is what chat services show.
std::string webhook_json(const store::AlertRecord& alert);

}  // namespace pwc::alerts
