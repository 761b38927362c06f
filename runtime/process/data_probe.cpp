#include "runtime/process/data_probe.h"

#include <chrono>
#include <optional>
#include <stdexcept>
#include <utility>

#include "runtime/plan/mounts.h"

namespace pwc::process {
namespace {

constexpr std::chrono::minutes look_time_limit(2);

}  // namespace

DataProbe::DataProbe(const plan::Plan& plan, const std::vector<plan::Mount>& mounts,
                     EventLoop& loop, OnProbeResult on_probe_result)
    : plan_(plan),
      mounts_(plan::all_mounts(plan, mounts)),
      loop_(loop),
      on_probe_result_(std::move(on_probe_result)),
      local_(loop, look_time_limit, on_probe_result_),
      tools_(loop, look_time_limit) {}

void DataProbe::look(std::vector<std::string> paths) {
  std::vector<LocalProbe::Target> local;
  Uris remote;
  Inquiry inquiry;

  for (std::string& path : paths) {
    try {
      if (const std::optional<plan::LocalPlace> place = plan::local_place(mounts_, path)) {
        local.push_back({path, plan::local_path(mounts_, path).value_or(""), place->folder});
      } else {
        remote.push_back(std::move(path));
      }
    } catch (const std::invalid_argument& error) {
      inquiry.refuse(path, error.what());
    }
  }

  local_.look(std::move(local));
  inquiry.add(inquire(plan_, remote));
  pursue(std::move(inquiry));
}

void DataProbe::pursue(Inquiry inquiry) {
  for (Query& query : inquiry.queries) {
    ToolRunner::Call call{.server = server_of(query.uris.front()),
                          .command = std::move(query.command),
                          .gives_up_with_server = true};
    call.on_result = [this, query = std::move(query)](const ToolResult& result) {
      pursue(query.read(result));
    };
    tools_.run(std::move(call));
  }

  // The scheduler may be in the middle of a step.
  if (!inquiry.answers.empty()) {
    loop_.after({}, [this, answers = std::move(inquiry.answers)] {
      for (Answer answer : answers) {
        answer.probe_result.is_costly = true;
        on_probe_result_(answer.uri, std::move(answer.probe_result));
      }
    });
  }
}

}  // namespace pwc::process
