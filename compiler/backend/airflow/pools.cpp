#include "compiler/backend/airflow/pools.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace pwc::backend::airflow {

Codes pool_arguments(const DagFile& file, plan::JobId job) {
  const std::vector<std::size_t>& pools = file.context().jobs[job].run_settings.pools;
  if (pools.empty()) {
    return {};
  }

  const std::string& name = file.plan().pools[pools.front()].name;
  if (pools.size() > 1) {
    file.cannot_express(fmt::format("a job that is in both the pools `{}` and `{}`", name,
                                    file.plan().pools[pools[1]].name))
        .help("a task has one pool, so leave the job in the one that matters most");
  }
  return {"pool=" + string_literal(name)};
}

std::string pools_file(const Context& context) {
  const std::vector<plan::Pool>& pools = context.program.plan().pools;
  nlohmann::json by_name = nlohmann::json::object();

  for (std::size_t index = 0; index < pools.size(); ++index) {
    if (pools[index].name == "default_pool") {
      context
          .cannot_express(context.settings.pool_places[index],
                          "a pool with the name `default_pool`")
          .help("every other task is in that one, so give this pool another name");
    }
    by_name[pools[index].name] = {{"slots", pools[index].size}, {"description", "From pwc.toml."}};
  }
  return by_name.dump(1) + "\n";
}

}  // namespace pwc::backend::airflow
