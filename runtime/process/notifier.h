#pragma once

#include <functional>
#include <string>

#include "runtime/process/job_files.h"
#include "runtime/process/sender.h"
#include "runtime/scheduler/services.h"

namespace pwc::process {

// The notifier sends what hooks ask for. Each notification is tried once, and is not kept.
class Notifier {
 public:
  using OnWarning = std::function<void(const std::string&)>;

  Notifier(const JobFiles& files, EventLoop& loop, OnWarning on_warning);

  void send(const scheduler::Notification& notification, const store::Record& record);

  bool is_busy() const { return sender_.is_busy(); }

 private:
  void mail(const scheduler::Notification& notification, const store::Record& record);
  void post_to_slack(const scheduler::Notification& notification, const store::Record& record);
  void post(const plan::Plan& plan, const std::string& url, const std::string& json,
            const std::string& subject);
  Sender::OnEnd warn_about(std::string subject) const;

  const JobFiles& files_;
  Sender sender_;
  OnWarning on_warning_;
};

}  // namespace pwc::process
