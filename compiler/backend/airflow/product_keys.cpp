#include "compiler/backend/airflow/product_keys.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

#include "runtime/el/errors.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/evaluate.h"

namespace pwc::backend::airflow {

// A description leaves out widths, choices and a coordinator's instances, which a week of names
// shows.
std::string product_key(const plan::Expressions& expressions, const plan::Entry& product) {
  // The samples start on 1 January 2030.
  constexpr time::Day first_sample = 21'915;

  std::string text = plan::describe(expressions, product.text);
  for (time::Day day = first_sample; day < first_sample + 7; ++day) {
    try {
      for (const std::string& name :
           plan::render(expressions, plan::List{product}, {day, day * time::seconds_per_day})) {
        text += '\n' + name;
      }
    } catch (const el::EvaluationError&) {
      // A table need not reach that far.
    }
  }
  return fmt::format("{:016x}", XXH64(text.data(), text.size(), 0));
}

std::string product_keys_file(const plan::Expressions& expressions, const Layout& layout) {
  nlohmann::json dags = nlohmann::json::object();
  const auto entry_of = [&](TaskId id) -> nlohmann::json& {
    const Task& task = layout.tasks[id];
    return dags[layout.dags[task.dag].id][task.id];
  };

  for (const lower::Product& product : layout.waits.products) {
    const std::string key = product_key(expressions, product.name);

    for (const lower::Producer producer : product.producers) {
      nlohmann::json& keys = entry_of(layout.task_of[producer.job])["products"];
      if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
        keys.push_back(key);
      }
    }
  }

  for (const auto& [task, loop] : layout.task_waits.loops) {
    entry_of(task)["loop"] = loop;
  }
  return dags.dump(1) + "\n";
}

}  // namespace pwc::backend::airflow
