#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "runtime/console/api/paging.h"
#include "runtime/console/api/routes.h"
#include "runtime/operations/status.h"
#include "runtime/report/status_rows.h"

namespace pwc::console::api {
namespace {

Json cursor_after(const operations::RunPosition& position) {
  return cursor_for(fmt::format("{} {}", position.date, static_cast<std::int64_t>(position.row)));
}

std::optional<operations::RunPosition> read_run_position(const Parameters& parameters) {
  const std::optional<std::string> place = read_cursor(parameters);
  if (!place) {
    return std::nullopt;
  }

  const std::pair<std::string, std::string> words = absl::StrSplit(*place, absl::MaxSplits(' ', 1));
  time::Day date = 0;
  std::int64_t row = 0;
  if (!absl::SimpleAtoi(words.first, &date) || !absl::SimpleAtoi(words.second, &row) ||
      !store::all_dates.contains(date)) {
    refuse_cursor();
  }
  return operations::RunPosition{date, store::RowId{row}};
}

http::Response get_run_list(const Call& call) {
  const operations::StatusRequest request{.runs = call.parameters.selection(),
                                          .is_only_late = call.parameters.flag("late")};

  // To find an action by its id may take reading all of the history.
  constexpr std::size_t max_ids = 100;
  if (request.runs.ids.size() > max_ids) {
    refuse_parameter("id", fmt::format("may be given {} times at most", max_ids));
  }

  const operations::PageRequest page{
      .after = read_run_position(call.parameters),
      .limit = read_limit(call.parameters, /*usual=*/1000, /*most=*/20'000)};

  Json answer = {{"runs", Json::array()}, {"next", nullptr}};
  const auto add = [&](const operations::RunRow& row) {
    answer["runs"].push_back(report::status_row(row));
  };

  if (const auto next = operations::list_page_of_runs(call.context, request, page, add)) {
    answer["next"] = cursor_after(*next);
  }
  return json_response(answer);
}

}  // namespace

void add_run_list_routes(Router& router) {
  router.get("/runs", selection_in_query + paging_names + Names{"late"}, get_run_list);
}

}  // namespace pwc::console::api
