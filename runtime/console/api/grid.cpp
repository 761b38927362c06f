#include "runtime/console/api/routes.h"
#include "runtime/operations/job_grid.h"
#include "runtime/report/json_values.h"

namespace pwc::console::api {
namespace {

// There is a list for each member of a job, which is a third the size of an object for each job.
http::Response get_grid_jobs(const Call& call) {
  const operations::GridJobs grid = operations::grid_jobs(call.context);

  Json projects = Json::array();
  for (const operations::GridProject& project : grid.projects) {
    projects.push_back({{"name", report::json_text(project.name)},
                        {"plan", report::json_text(project.path)},
                        {"zone", project.zone.name()}});
  }

  Json folders = Json::array();
  for (const operations::GridFolder& folder : grid.folders) {
    folders.push_back(
        {{"project", folder.project}, {"path", folder.path ? Json(*folder.path) : Json()}});
  }

  Json names = Json::array();
  Json job_folders = Json::array();
  Json paused = Json::array();
  for (const operations::GridJob& job : grid.jobs) {
    if (job.is_paused) {
      paused.push_back(names.size());
    }
    names.push_back(job.name);
    job_folders.push_back(job.folder);
  }

  return json_response({{"edition", grid.edition},
                        {"projects", std::move(projects)},
                        {"folders", std::move(folders)},
                        {"names", std::move(names)},
                        {"job_folders", std::move(job_folders)},
                        {"paused", std::move(paused)}});
}

Json grid_cell_json(const operations::GridCell& cell) {
  Json counts = Json::object();

  for (std::size_t state = 0; state < cell.runs.size(); ++state) {
    if (cell.runs[state] > 0) {
      counts[std::string(store::state_names[state])] = cell.runs[state];
    }
  }
  if (cell.late > 0) {
    counts["late"] = cell.late;
  }
  return counts;
}

Json grid_column_json(const operations::GridColumn& column) {
  Json lengths = Json::array();
  Json cells = Json::array();

  for (const operations::GridStretch& stretch : column.stretches) {
    lengths.push_back(stretch.jobs);
    cells.push_back(stretch.cell);
  }
  return {{"date", time::format_date(column.date)},
          {"lengths", std::move(lengths)},
          {"cells", std::move(cells)}};
}

http::Response get_grid_cells(const Call& call) {
  constexpr time::Day most_days = 62;

  operations::GridRequest request{.last_date = call.parameters.date("until")};
  request.days = call.parameters.integer("days", 1, most_days).value_or(request.days);
  const operations::GridCells grid = operations::grid_cells(call.context, request);

  Json cells = Json::array();
  for (const operations::GridCell& cell : grid.cells) {
    cells.push_back(grid_cell_json(cell));
  }

  Json columns = Json::array();
  for (const operations::GridColumn& column : grid.columns) {
    columns.push_back(grid_column_json(column));
  }

  const std::optional<time::DateRange> dates = grid.dates_in_store;
  return json_response({{"edition", grid.edition},
                        {"first_date", dates ? Json(time::format_date(dates->first)) : Json()},
                        {"last_date", dates ? Json(time::format_date(dates->last)) : Json()},
                        {"cells", std::move(cells)},
                        {"columns", std::move(columns)}});
}

}  // namespace

void add_grid_routes(Router& router) {
  router.get("/grid/jobs", {}, get_grid_jobs);
  router.get("/grid/cells", {"days", "until"}, get_grid_cells);
}

}  // namespace pwc::console::api
