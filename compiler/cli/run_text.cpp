#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/cli/run_formats.h"
#include "compiler/diagnostics/print/excerpt.h"

namespace pwc::cli {
namespace {

// A run's id, and under it a labelled line for each thing that it has.
class RunText {
 public:
  explicit RunText(const RunView& run) : run_(run), text_(run(run.job().id) + "\n") {
    std::visit([this](const auto& work) { add_work(work); }, run.job().work);
  }

  const std::string& text() const { return text_; }

 private:
  void add(std::string_view label, const std::string& value) {
    const std::string margin = fmt::format("  {:<11} ", label);
    const std::string line_break = "\n" + std::string(margin.size(), ' ');

    const std::string_view lines(value.data(), value.find_last_not_of('\n') + 1);
    text_ += margin + absl::StrReplaceAll(std::string(lines), {{"\n", line_break}}) + "\n";
  }

  void add(std::string_view label, const RunView::Strings& values) {
    for (const std::string& value : values) {
      add(label, value);
    }
  }

  void add_work(const plan::Batch& batch) {
    add("requires", run_.needs());
    add("produces", run_.products());
    add_placement(batch);

    for (const plan::Hook& hook : batch.hooks) {
      add_hook(hook);
    }

    for (const plan::Step& step : batch.steps) {
      if (batch.is_composite) {
        add("step", run_(step.id));
      }
      add("command", run_(step.commands));
    }
  }

  void add_placement(const plan::Batch& batch) {
    if (batch.priority != 1) {
      add("priority", std::to_string(batch.priority));
    }
    if (batch.state != plan::Batch::State::Wait) {
      add("state", std::string(name_of(batch.state)));
    }
    if (batch.start_after) {
      add("start_after", plan::format_wall_time(run_(*batch.start_after)));
    }
    if (batch.exec_node) {
      add("exec_node", run_(*batch.exec_node));
    }
    if (batch.exec_host) {
      add("exec_host", run_(*batch.exec_host));
    }
  }

  void add_hook(const plan::Hook& hook) {
    std::string line(name_of(hook.kind));
    for (const plan::HookProperty& property : hook.properties) {
      line += fmt::format(" {}={}", run_(property.name), absl::StrJoin(run_(property.value), ","));
    }
    add("hook", line);
  }

  void add_work(const plan::Action& action) {
    add("nominal", plan::format_instant(run_.moment().time));
    add_events("input", action.inputs);
    add("waits for", run_.tested_paths(action));
    add_events("output", action.outputs);
    add("workflow", run_(action.app_path));

    for (const auto& [name, value] : run_.config(action)) {
      add("config", fmt::format("{}={}", name, value));
    }
  }

  void add_events(std::string_view label, const std::vector<plan::Event>& events) {
    for (const plan::Event& event : events) {
      for (const std::string& uri : run_.uris(event)) {
        add(label, fmt::format("{}: {}", run_(event.name), uri));
      }
    }
  }

  const RunView& run_;
  std::string text_;
};

}  // namespace

std::string run_to_text(const RunView& run) {
  return diagnostics::printable(RunText(run).text());
}

}  // namespace pwc::cli
