#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "runtime/console/api/paging.h"
#include "runtime/console/api/routes.h"
#include "runtime/operations/log_reader.h"
#include "runtime/report/json_values.h"
#include "runtime/report/wording.h"
#include "runtime/support/prose.h"

namespace pwc::console::api {
namespace {

constexpr std::int64_t max_log_offset = std::numeric_limits<std::int64_t>::max();

const Names log_choice_names{"date", "attempt", "step"};

struct ChosenLogs {
  operations::AttemptOutput output;
  std::string step;

  // This has only the logs of the step, if there is one.
  operations::AttemptLog chosen;
};

ChosenLogs choose_logs(const Call& call) {
  const std::optional<int> attempt =
      call.parameters.integer("attempt", 1, std::numeric_limits<int>::max());
  const std::string step = call.parameters.text("step").value_or("");

  operations::AttemptOutput output = operations::attempt_output(call.context, call.run(), attempt);
  if (!output.log) {
    throw http::Error(404, "no_such_attempt",
                      fmt::format("{} has had {}", output.run.id,
                                  support::counted(output.run.progress.attempt, "attempt")));
  }

  operations::AttemptLog chosen = operations::only_step(*output.log, step);
  return {std::move(output), step, std::move(chosen)};
}

void require_logs(const ChosenLogs& logs) {
  if (logs.chosen.status != operations::AttemptLog::Status::Found) {
    throw http::Error(404, "no_log", report::describe_lack(logs.chosen, logs.step));
  }
}

Json step_logs_json(const operations::AttemptOutput& output) {
  constexpr std::size_t max_steps = 1000;
  const std::span logs = output.log->logs;

  Json rows = Json::array();
  for (const process::Log& log : logs.last(std::min(logs.size(), max_steps))) {
    if (!log.name.empty()) {
      rows.push_back({{"step", output.step_of(log)}, {"size", log.size}});
    }
  }
  return rows;
}

operations::LogText read_asked_text(const Parameters& parameters, const process::Log& log,
                                    bool is_over) {
  const std::int64_t bytes = parameters.integer("bytes", 1 << 10, 256 << 10).value_or(64 << 10);
  const std::optional<std::int64_t> from = parameters.integer("from", 0, max_log_offset);
  const std::optional<std::int64_t> before = parameters.integer("before", 0, max_log_offset);

  if (from && before) {
    refuse_parameter("before", "cannot be given with `from`");
  }
  return from ? operations::read_from(log, *from, bytes, is_over)
              : operations::read_before(log, before.value_or(log.size), bytes, is_over);
}

http::Response get_log_text(const Call& call) {
  const auto [output, step, chosen] = choose_logs(call);
  const process::Log none;

  const process::Log* found = operations::main_log(chosen.logs);
  const process::Log* first_choice = operations::main_log(output.log->logs);
  const process::Log& log = found != nullptr ? *found : none;
  const operations::LogText text = read_asked_text(call.parameters, log, output.is_over);

  const bool is_found = chosen.status == operations::AttemptLog::Status::Found;
  const char* source = chosen.is_tail ? "store" : "file";

  return json_response(
      {{"attempt", chosen.attempt},
       {"over", output.is_over},
       {"source", is_found ? source : "none"},
       {"host", report::json_text(chosen.host)},
       {"note", report::json_text(report::describe_lack(chosen, step))},
       {"steps", step_logs_json(output)},
       {"main_step", report::json_text(output.step_of(first_choice ? *first_choice : none))},
       {"step", report::json_text(found != nullptr ? output.step_of(log) : step)},
       {"first", log.start},
       {"size", log.size},
       {"start", text.start},
       {"end", text.end},
       {"text", text.text}});
}

operations::LogPlace read_log_place(const Parameters& parameters) {
  const std::pair<std::string, std::string> numbers =
      absl::StrSplit(read_cursor(parameters).value_or("0 0"), ' ');

  operations::LogPlace place;
  if (!absl::SimpleAtoi(numbers.first, &place.log) ||
      !absl::SimpleAtoi(numbers.second, &place.offset)) {
    refuse_cursor();
  }
  return place;
}

http::Response search_log(const Call& call) {
  const std::string text = call.parameters.required_text("text");
  if (text.size() > operations::max_sought_bytes || text.find_first_of("\r\n") != text.npos) {
    refuse_parameter(
        "text", fmt::format("must be one line of {} bytes at most", operations::max_sought_bytes));
  }

  const ChosenLogs logs = choose_logs(call);
  require_logs(logs);

  const std::span all = logs.chosen.logs;
  const operations::LogSearch search =
      operations::search_logs(all, text, read_log_place(call.parameters),
                              read_limit(call.parameters, /*usual=*/100, /*most=*/1000));

  Json matches = Json::array();
  for (const auto& [place, line] : search.matches) {
    matches.push_back({{"step", report::json_text(logs.output.step_of(all[place.log]))},
                       {"offset", place.offset},
                       {"text", line}});
  }

  const operations::LogPlace end = search.next.value_or(operations::LogPlace{all.size()});
  std::int64_t left = 0;
  for (std::size_t index = end.log; index < all.size(); ++index) {
    left += all[index].size - (index == end.log ? end.offset : all[index].start);
  }

  return json_response(
      {{"matches", std::move(matches)},
       {"bytes_left", left},
       {"next",
        search.next ? Json(cursor_for(fmt::format("{} {}", end.log, end.offset))) : Json()}});
}

// It gives the logs one after another, as long as they were when they were found.
class LogStream {
 public:
  explicit LogStream(std::vector<process::Log> logs) : logs_(std::move(logs)) {}

  std::string operator()() {
    constexpr std::int64_t block_size = 256 << 10;

    for (; index_ < logs_.size(); ++index_, offset_ = 0) {
      const process::Log& log = logs_[index_];
      offset_ = std::max(offset_, log.start);

      if (offset_ < log.size) {
        std::string block = log.read(offset_, block_size);
        if (block.empty()) {
          throw std::runtime_error("the log has been removed or cut short");
        }
        offset_ += std::ssize(block);
        return block;
      }
    }
    return "";
  }

 private:
  std::vector<process::Log> logs_;
  std::size_t index_ = 0;
  std::int64_t offset_ = 0;
};

http::Response download_log(const Call& call) {
  ChosenLogs logs = choose_logs(call);
  require_logs(logs);

  const std::string name = fmt::format("{}.{}{}.log", process::file_name_for(logs.output.run.id),
                                       logs.chosen.attempt, logs.chosen.is_tail ? ".tail" : "");

  return {.headers = {{"content-type", "application/octet-stream"},
                      {"content-disposition", fmt::format("attachment; filename=\"{}\"", name)}},
          .stream = LogStream(std::move(logs.chosen.logs))};
}

}  // namespace

// Pages poll the first, so it is shared, and takes no more than the polls' share of the processor.
void add_log_routes(Router& router) {
  router.get("/runs/{id}/log", log_choice_names + Names{"from", "before", "bytes"}, get_log_text);
  router.get_live("/runs/{id}/log/search", log_choice_names + paging_names + Names{"text"},
                  search_log);
  router.get_live("/runs/{id}/log/download", log_choice_names, download_log);
}

}  // namespace pwc::console::api
