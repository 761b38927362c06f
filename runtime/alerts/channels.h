#pragma once

#include <chrono>

#include "runtime/alerts/project.h"
#include "runtime/process/sender.h"

namespace pwc::alerts {

// A command, `sendmail` or `curl` is killed after this time.
constexpr std::chrono::seconds delivery_time_limit(30);

// The alert goes through one of the project's channels for its audience.
void send(process::Sender& sender, const Project& project, const store::AlertRecord& alert,
          store::Channel channel, const process::Sender::OnEnd& on_end);

}  // namespace pwc::alerts
