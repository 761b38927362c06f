#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/inspect/outline.h"
#include "compiler/inspect/run_formats.h"
#include "runtime/support/shell_words.h"

namespace pwc::inspect {
namespace {

class DetailList {
 public:
  explicit DetailList(const RunView& run) : run_(run) {
    std::visit([this](const auto& work) { add_work(work); }, run.job().work);
  }

  std::vector<Detail> take() { return std::move(details_); }

 private:
  void add(std::string_view label, std::string value) {
    details_.push_back({label, std::move(value)});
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
    add_limits();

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
      add("start_after", time::format_wall_time(run_(*batch.start_after)));
    }
    if (batch.exec_node) {
      add("exec_node", run_(*batch.exec_node));
    }
    if (batch.exec_host) {
      add("exec_host", run_(*batch.exec_host));
    }
  }

  void add_limits() {
    for (const plan::Deadline& deadline : run_.deadlines()) {
      add_deadline(deadline);
    }
    if (const std::optional<time::Instant> time = run_.give_up_time()) {
      add("gives up", run_.format(*time));
    }
    add("pool", run_.pools());
  }

  void add_deadline(const plan::Deadline& deadline) {
    using Kind = plan::Deadline::Kind;

    std::string line = deadline.step.empty() ? "" : fmt::format("step {}: ", deadline.step);
    if (deadline.kind == Kind::Duration) {
      line += "take at most " + time::format_seconds(deadline.seconds);
    } else {
      line += (deadline.kind == Kind::Start ? "start by " : "succeed by ") +
              run_.format(deadline.seconds);
    }

    if (!deadline.contacts.empty()) {
      line += ", or mail " + absl::StrJoin(deadline.contacts, ", ");
    }
    add("deadline", line + (deadline.is_silent ? ", with no alert" : ""));
  }

  void add_hook(const plan::Hook& hook) {
    std::string line(name_of(hook.kind));
    for (const plan::HookProperty& property : hook.properties) {
      line += fmt::format(" {}={}", run_(property.name), absl::StrJoin(run_(property.value), ","));
    }
    add("hook", line);
  }

  void add_work(const plan::Action& action) {
    add("nominal", time::format_instant(run_.moment().time));
    add_limits();
    add_events("input", action.inputs);
    add("waits for", run_.tested_paths(action));
    add_events("output", action.outputs);
    add("workflow", run_(action.app_path));

    for (const auto& [name, value] : run_.config(action)) {
      add("config", fmt::format("{}={}", name, value));
    }
    for (const NodeOutline& node : outline_of(run_.expressions(), action)) {
      if (node.type != "end") {
        add_node(node);
      }
    }
  }

  void add_node(const NodeOutline& node) {
    add("step", fmt::format("{} ({})", node.path, node.type));

    for (const NodeOutline::Fact& fact : node.facts) {
      const bool is_command = fact.label == "command";
      RunView::Strings words;

      for (const auto& word : fact.words) {
        const auto* text = std::get_if<plan::TextId>(&word);
        const std::string spelt = text != nullptr ? run_(*text) : std::get<std::string>(word);
        words.push_back(is_command ? shell_word(spelt) : spelt);
      }
      add(fact.label, absl::StrJoin(words, " "));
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
  std::vector<Detail> details_;
};

}  // namespace

std::string shell_word(const std::string& word) {
  const bool is_plain =
      !word.empty() && word.find_first_of(" \t\n'\"\\$`&|;<>()*?[#~") == std::string::npos;
  return is_plain ? word : support::in_quotes(word);
}

std::vector<Detail> details_of(const RunView& run) {
  return DetailList(run).take();
}

std::string run_to_text(const RunView& run) {
  constexpr std::size_t label_width = 12;
  const std::string line_break = "\n  " + std::string(label_width, ' ');

  std::string text = run(run.job().id) + "\n";
  for (auto& [label, value] : details_of(run)) {
    value.erase(value.find_last_not_of('\n') + 1);
    text += fmt::format("  {:<{}}{}\n", label, label_width,
                        absl::StrReplaceAll(value, {{"\n", line_break}}));
  }
  return text;
}

}  // namespace pwc::inspect
