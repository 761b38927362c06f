#include "runtime/console/api/routes.h"

namespace pwc::console::api {

void add_all_routes(Router& router) {
  add_activity_routes(router);
  add_attention_routes(router);
  add_backfill_routes(router);
  add_control_routes(router);
  add_forecast_routes(router);
  add_grid_routes(router);
  add_job_routes(router);
  add_log_routes(router);
  add_run_change_routes(router);
  add_run_list_routes(router);
  add_run_routes(router);
  add_search_routes(router);
  add_graph_routes(router);
  add_workflow_graph_routes(router);
  add_session_routes(router);
  add_timeline_routes(router);
  add_worker_routes(router);
}

}  // namespace pwc::console::api
