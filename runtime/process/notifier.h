#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/process/job_files.h"
#include "runtime/process/tool_runner.h"
#include "runtime/scheduler/services.h"

namespace pwc::process {

// The notifier sends what hooks ask for, through `sendmail` and `curl`, while the jobs go on.
class Notifier {
 public:
  using OnWarning = std::function<void(const std::string&)>;

  Notifier(const JobFiles& files, EventLoop& loop, OnWarning on_warning);

  void send(const scheduler::Notification& notification, const store::Record& record);

  bool is_busy() const { return tools_.running() > 0; }

 private:
  void mail(const scheduler::Notification& notification, const store::Record& record);
  void post_to_slack(const scheduler::Notification& notification, const store::Record& record);
  void post(const plan::Plan& plan, const std::string& url, const std::string& json,
            const std::string& subject);
  void warn(const std::string& subject, const std::string& problem) const;

  const JobFiles& files_;
  ToolRunner tools_;
  OnWarning on_warning_;
};

}  // namespace pwc::process
