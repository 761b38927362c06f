// Each subject of the API has a file that adds its routes, and one in ../openapi that describes
// them.

#pragma once

#include "runtime/console/api/router.h"

namespace pwc::console::api {

void add_all_routes(Router& router);

void add_activity_routes(Router& router);
void add_attention_routes(Router& router);
void add_backfill_routes(Router& router);
void add_control_routes(Router& router);
void add_forecast_routes(Router& router);
void add_grid_routes(Router& router);
void add_job_routes(Router& router);
void add_log_routes(Router& router);
void add_run_change_routes(Router& router);
void add_run_list_routes(Router& router);
void add_run_routes(Router& router);
void add_search_routes(Router& router);
void add_graph_routes(Router& router);
void add_workflow_graph_routes(Router& router);
void add_session_routes(Router& router);
void add_timeline_routes(Router& router);
void add_worker_routes(Router& router);

}  // namespace pwc::console::api
