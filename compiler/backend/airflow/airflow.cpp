#include "compiler/backend/airflow/airflow.h"

#include <fmt/core.h>

#include "compiler/backend/airflow/dags.h"
#include "compiler/backend/airflow/product_keys.h"
#include "embedded/airflow_readme.h"
#include "embedded/airflow_support.h"

namespace pwc::backend::airflow {

GeneratedFiles generate(const Context& context) {
  Layout layout(context);
  GeneratedFiles files{
      {"README.md", std::string(embedded::airflow_readme)},
      {"makers.json", product_keys_file(context.program.plan().expressions, layout)}};

  // With a dot in its name, a DAG file cannot be imported in the place of some other module.
  for (std::size_t index = 0; index < layout.dags.size(); ++index) {
    DagFile file(context, layout, static_cast<DagId>(index));
    const auto write = file.dag().days != nullptr ? write_batch_dag : write_coordinator_dag;
    files.push_back({file.dag().id + ".dag.py", write(file)});
  }

  // Airflow would read each module as a DAG file. These lines hold both as globs and as regexes.
  std::string ignored;
  for (const auto& [name, source] : embedded::airflow_support) {
    files.push_back({fmt::format("pwc_airflow/{}", name), std::string(source)});
    ignored += fmt::format("{}\n", name);
  }
  files.push_back({"pwc_airflow/.airflowignore", ignored});
  return files;
}

}  // namespace pwc::backend::airflow
