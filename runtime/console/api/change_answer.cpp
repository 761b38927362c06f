#include "runtime/console/api/change_answer.h"

#include <algorithm>
#include <utility>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "runtime/operations/project_list.h"
#include "runtime/operations/times.h"
#include "runtime/report/change_wording.h"
#include "runtime/report/json_values.h"
#include "runtime/support/prose.h"
#include "runtime/support/shell_words.h"

namespace pwc::console::api {
namespace {

std::optional<operations::Digest> read_confirmation(const Parameters& parameters) {
  const std::optional<std::string> text = parameters.text("confirm");
  if (!text) {
    return std::nullopt;
  }

  std::uint64_t digest = 0;
  if (!absl::SimpleHexAtoi(*text, &digest)) {
    refuse_parameter("confirm", "must be the `digest` of a dry run");
  }
  return operations::Digest{digest};
}

}  // namespace

Names with_change_names(Names names) {
  return std::move(names) + Names{"dry_run", "confirm", "limit", "cursor"};
}

EqualCommand::EqualCommand(const operations::Context& context, std::string_view name)
    : name_(name), store_options_(store::store_option(context.store)) {
  if (!context.store.files.empty()) {
    store_options_ += " --log-dir " + support::shell_word(context.store.files.string());
  }
}

EqualCommand& EqualCommand::word(const std::string& word) {
  has_dash_ = has_dash_ || word.starts_with('-');
  return shell_text(support::shell_word(word));
}

EqualCommand& EqualCommand::shell_text(const std::string& text) {
  words_ += " " + text;
  return *this;
}

EqualCommand& EqualCommand::option(std::string_view name, const std::string& value) {
  if (!value.empty()) {
    options_ += fmt::format(" --{} {}", name, support::shell_word(value));
  }
  return *this;
}

EqualCommand& EqualCommand::flag(std::string_view name, bool is_set) {
  if (is_set) {
    options_ += fmt::format(" --{}", name);
  }
  return *this;
}

EqualCommand& EqualCommand::jobs(std::span<const std::string> names) {
  for (const std::string& name : names) {
    option("of-job", name);
  }
  return *this;
}

EqualCommand& EqualCommand::selection(const operations::RunSelection& runs) {
  for (const std::string& id : runs.ids) {
    word(id);
  }

  std::vector<std::string_view> states;
  for (const store::State state : runs.states) {
    states.push_back(store::name_of(state));
  }
  return jobs(runs.jobs)
      .option("dates", runs.dates ? operations::format_range(*runs.dates) : "")
      .option("filter", runs.filter)
      .option("state", fmt::to_string(fmt::join(states, ",")));
}

Json EqualCommand::json() const {
  constexpr std::size_t max_length = 2000;

  const std::string rest =
      has_dash_ ? options_ + store_options_ + " --" + words_ : words_ + options_ + store_options_;
  return rest.size() > max_length ? Json() : Json("pwc-run " + name_ + rest);
}

ChangeAnswer::ChangeAnswer(const Parameters& parameters)
    : is_dry_run_(parameters.flag("dry_run")),
      shown_(read_confirmation(parameters)),
      pager_(parameters, /*usual_limit=*/100, /*most=*/10'000) {
  if (!is_dry_run_ && parameters.has("cursor")) {
    refuse_parameter("cursor", "is for dry runs, since a change is made only once");
  }
}

Json* ChangeAnswer::add_run(const store::Record& run, std::optional<store::State> new_state) {
  const bool is_new = run.row == store::RowId::None;

  ++count_;
  ++states_[is_new ? "new" : store::name_of(run.progress.state)];

  const time::DateRange dates = dates_.value_or(time::DateRange{run.date, run.date});
  dates_ = {std::min(dates.first, run.date), std::max(dates.last, run.date)};

  if (!pager_.takes_row()) {
    return nullptr;
  }

  Json& row = runs_.emplace_back(report::changed_row(run, new_state));
  if (is_new) {
    row["previous_state"] = nullptr;
  }
  return &row;
}

void ChangeAnswer::add_job(const std::string& name) {
  ++count_;
  if (pager_.takes_row()) {
    jobs_.push_back(name);
  }
}

void ChangeAnswer::leave_out(std::size_t runs, const std::string& reason) {
  if (runs > 0) {
    left_out_.push_back(Json::object_t{{"count", runs}, {"reason", reason}});
  }
}

void ChangeAnswer::say(const std::string& line) {
  constexpr std::string_view note = "note: ";
  constexpr std::string_view warning = "warning: ";
  constexpr std::size_t max_notes = 20;

  if (line.starts_with(warning)) {
    warnings_.push_back(line.substr(warning.size()));
  } else if (!line.starts_with(note)) {
    summary_ += (summary_.empty() ? "" : "; ") + line;
  } else if (notes_.size() < max_notes) {
    notes_.push_back(line.substr(note.size()));
  }
}

void ChangeAnswer::say_who_is_there(const operations::Runners& runners, std::string_view to_do) {
  if (runners.live_workers > 0) {
    return;
  }

  if (runners.last_tick) {
    say(fmt::format("note: no worker is alive, so it is for the next tick {}; one was seen at {}",
                    to_do, scheduler::format_time(*runners.last_tick, time::Zone())));
  } else {
    say(fmt::format(
        "warning: nothing is there {}: no worker is alive, and the project has had no tick for a "
        "day; start `pwc-run worker` or `pwc-run tick`",
        to_do));
  }
}

void ChangeAnswer::say_paused(std::size_t runs) {
  if (runs > 0) {
    say(fmt::format("warning: {} cannot start while {} paused",
                    support::counted(static_cast<std::int64_t>(runs), "run"),
                    runs == 1 ? "its job is" : "their jobs are"));
  }
}

http::Response ChangeAnswer::finish(const Json& command, operations::Digest digest) {
  return json_response(Json::object_t{
      {"dry_run", is_dry_run_},
      {"summary", summary_},
      {"has_effect", has_effect.value_or(count_ > 0)},
      {"count", count_},
      {"states", states_},
      {"dates", dates_ ? Json(operations::format_range(*dates_)) : Json()},
      {"runs", std::move(runs_)},
      {"jobs", std::move(jobs_)},
      {"next", is_dry_run_ ? pager_.next() : Json()},
      {"removes", Json::object_t{{"done_flags", losses.done_flags},
                                 {"outputs", losses.outputs},
                                 {"records", losses.records},
                                 {"files", losses.files},
                                 {"dates_of_tails", losses.dates_of_tails}}},
      {"left_out", std::move(left_out_)},
      {"notes", std::move(notes_)},
      {"warnings", std::move(warnings_)},
      {"refusal", report::json_text(refusal)},
      {"command", command},
      {"digest", is_dry_run_ ? Json(fmt::format("{:016x}", std::uint64_t(digest))) : Json()}});
}

std::string read_project(const Call& call) {
  if (!call.parameters.has("project")) {
    return "";
  }

  std::string project = call.parameters.required_text("project");
  operations::require_project_named(call.context, project);
  return project;
}

std::optional<store::State> read_given_state(const Parameters& parameters) {
  if (!parameters.has("state")) {
    return std::nullopt;
  }

  std::vector<std::string_view> names(store::state_names.begin(), store::state_names.end());
  std::erase(names, store::name_of(store::State::Running));
  return store::parse_state(parameters.choice("state", names));
}

}  // namespace pwc::console::api
