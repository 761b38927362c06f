#include "runtime/report/status_wording.h"

#include <fmt/core.h>

#include "runtime/report/wording.h"

namespace pwc::report {

std::string status_note(const operations::RunStatus& status) {
  const store::Progress& progress = status.record.progress;

  if (status.has_lost_runtime) {
    return "its runtime has died; the next start repeats it";
  }
  if (status.orphan) {
    return describe_orphan(*status.orphan);
  }
  if (status.pause) {
    return operations::describe(*status.pause) +
           (progress.note.empty() ? "" : "; " + progress.note);
  }
  return progress.state == store::State::Running && progress.is_stopping ? "being " + progress.note
                                                                         : progress.note;
}

std::string describe_miss(const alerts::Miss& miss, const time::Zone& zone) {
  using Kind = plan::Deadline::Kind;

  const plan::Deadline& deadline = miss.deadline;
  const std::string subject = deadline.step.empty() ? "" : "its step " + deadline.step + " ";
  if (deadline.kind == Kind::Duration) {
    return fmt::format("{}was to take {} at most", subject,
                       format_duration(std::chrono::seconds(deadline.seconds)));
  }
  return fmt::format("{}was to {} by {}", subject,
                     deadline.kind == Kind::Start ? "start" : "succeed",
                     scheduler::format_time(miss.time, zone));
}

}  // namespace pwc::report
