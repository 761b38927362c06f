#include "runtime/alerts/message.h"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "runtime/alerts/gathering.h"
#include "runtime/scheduler/timing.h"
#include "runtime/support/escapes.h"
#include "runtime/support/first_few.h"
#include "runtime/support/json.h"
#include "runtime/support/shell_words.h"
#include "runtime/support/utf8.h"

namespace pwc::alerts {
namespace {

using support::Json;

// A person reads the first few of a list, and a program can take more.
constexpr std::size_t max_shown = 10;
constexpr std::size_t max_in_json = 1000;

// A note may hold a whole message of some program.
constexpr std::size_t max_line_size = 500;

// Each item comes once, in the order in which it was first added.
class DistinctTexts {
 public:
  void add(const std::string& text) {
    if (seen_.insert(text).second) {
      items_.push_back(text);
    }
  }

  const std::vector<std::string>& items() const { return items_; }

 private:
  absl::flat_hash_set<std::string> seen_;
  std::vector<std::string> items_;
};

// No note can then pass for a line of the alert's own.
std::string as_one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' '; }, ' ');

  if (text.size() > max_line_size) {
    std::size_t end = max_line_size;
    while (end > 0 && support::continues_character(text[end])) {
      --end;
    }
    text.replace(end, std::string::npos, "...");
  }
  return text;
}

std::string section(std::string_view heading, const std::vector<std::string>& lines) {
  std::string text = lines.empty() ? "" : fmt::format("\n{}\n", heading);

  for (std::size_t index = 0; index < std::min(lines.size(), max_shown); ++index) {
    text += fmt::format("  {}\n", as_one_line(lines[index]));
  }
  if (lines.size() > max_shown) {
    text += fmt::format("  and {} more\n", lines.size() - max_shown);
  }
  return text;
}

Json json_list(const std::vector<std::string>& items) {
  Json list = Json::array();
  for (std::size_t index = 0; index < std::min(items.size(), max_in_json); ++index) {
    list.push_back(items[index]);
  }
  return list;
}

std::string utc_time(Time time) {
  return scheduler::format_time(time, time::Zone());
}

std::string with_project(const Project& project, const std::string& summary) {
  return as_one_line(project.name.empty() ? summary
                                          : fmt::format("[{}] {}", project.name, summary));
}

std::string alert_id(std::int64_t hash, Time raised) {
  const std::int64_t id = hash_of({fmt::format("{} {}", hash, raised.time_since_epoch().count())});
  return fmt::format("{:016x}", static_cast<std::uint64_t>(id));
}

Json first_members(std::string_view event, const store::AlertRecord& alert,
                   const Project& project) {
  return {{"event", event},
          {"id", alert.run},
          {"alert", alert.id},
          {"project", project.name.empty() ? Json() : Json(project.name)},
          {"time", utc_time(alert.raised)},
          {"summary", alert.summary}};
}

class Composer {
 public:
  explicit Composer(const Draft& draft) : draft_(draft), first_(draft.findings.front()) {
    for (const Finding& finding : draft.findings) {
      runs_.add(finding.event.id);
      events_.push_back(finding.event.text);

      if (finding.cause && finding.cause->text != finding.event.text) {
        causes_.add(finding.cause->text);
      }
    }
  }

  store::AlertRecord alert() const {
    store::AlertRecord alert{.project = draft_.project.id,
                             .raised = draft_.now,
                             .kind = first_.event.kind,
                             .audience = first_.event.audience,
                             .id = alert_id(first_.event.hash, draft_.now),
                             .run = first_.event.id,
                             .summary = with_project(draft_.project, summary())};

    alert.text = alert.summary + "\n" + section("What happened:", events_) +
                 section("Cause:", causes_.items()) + section(held_up_heading(), reports()) +
                 section("Next:", {command()});
    alert.json = support::to_json_text(json(alert));
    return alert;
  }

 private:
  const std::vector<std::string>& reports() const { return draft_.held_up.reports; }

  std::string summary() const {
    constexpr std::array of_one{"failed", "timed out", "is late", "will be late"};
    constexpr std::array of_many{"failed", "timed out", "are late", "will be late"};

    const auto kind = static_cast<std::size_t>(first_.event.kind);
    const std::size_t others = runs_.items().size() - 1;
    std::string text =
        others == 0 ? fmt::format("{} {}", first_.event.id, of_one[kind])
                    : fmt::format("{} and {} more {}", first_.event.id, others, of_many[kind]);

    // A run that misses its start often misses its end too, and that must not read like a repeat.
    const auto is_of_start = [](const Finding& finding) { return finding.event.aspect == "start"; };
    if (std::ranges::all_of(draft_.findings, is_of_start)) {
      text += " to start";
    }

    if (const std::vector<std::string>& causes = causes_.items(); !causes.empty()) {
      text += ": " + causes.front();
      text += causes.size() > 1 ? fmt::format(" (and {} more)", causes.size() - 1) : "";
    } else if (!reports().empty()) {
      text += ", holding up " + support::first_few(reports(), 1);
    }
    return text;
  }

  std::string held_up_heading() const {
    const HeldUp& held_up = draft_.held_up;
    if (held_up.runs == reports().size() && !held_up.is_partial) {
      return "Holds up:";
    }
    return fmt::format("Holds up {}{} runs, with these reports:",
                       held_up.is_partial ? "at least " : "", held_up.runs);
  }

  // `why` says how to get a run that is not in the store, but only about one that is.
  std::string command() const {
    const bool has_command = first_.cause && !first_.cause->command.empty();
    const std::string words =
        has_command ? first_.cause->command : "why " + support::shell_word(first_.event.id);
    return "pwc-run " + words + draft_.store_option;
  }

  Json json(const store::AlertRecord& alert) const {
    const store::EventRecord& event = first_.event;
    const bool has_deadline = event.kind >= store::EventKind::Late;

    Json json = first_members(store::name_of(event.kind), alert, draft_.project);
    json["date"] = time::format_date(event.date);
    json["deadline"] = has_deadline ? Json(utc_time(event.time)) : Json();
    json["detail"] = event.text;
    json["cause"] = first_.cause ? Json(first_.cause->id) : Json();
    json["cause_detail"] = first_.cause ? Json(first_.cause->text) : Json();
    json["runs"] = json_list(runs_.items());
    json["run_count"] = runs_.items().size();
    json["holds_up"] = json_list(reports());
    json["holds_up_count"] = reports().size();
    json["command"] = command();
    return json;
  }

  const Draft& draft_;
  const Finding& first_;

  DistinctTexts runs_;
  std::vector<std::string> events_;
  DistinctTexts causes_;
};

}  // namespace

store::AlertRecord compose(const Draft& draft) {
  return Composer(draft).alert();
}

store::AlertRecord compose_trial(const Project& project, Time now, std::string_view origin) {
  store::AlertRecord alert{.project = project.id,
                           .raised = now,
                           .kind = store::EventKind::Trial,
                           .id = alert_id(hash_of({project.name}), now),
                           .run = "test",
                           .summary = with_project(project, "A trial alert from pwc-run")};

  alert.text = fmt::format("{}\n\n{}. Nothing is wrong.\n", alert.summary, origin);
  alert.json = support::to_json_text(first_members(store::name_of(alert.kind), alert, project));
  return alert;
}

// Slack and its like read `&`, `<` and `>` as markup.
std::string webhook_json(const store::AlertRecord& alert) {
  const std::string_view members = std::string_view(alert.json).substr(0, alert.json.rfind('}'));
  return fmt::format(R"({},"text":{}}})", members,
                     support::to_json_text(support::markup_escaped(alert.text)));
}

}  // namespace pwc::alerts
