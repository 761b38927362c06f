// A DAG file in the making collects its imports, and the constants that stand before its DAG.

#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "compiler/backend/airflow/layout.h"
#include "compiler/backend/airflow/python.h"
#include "compiler/backend/common/context.h"

namespace pwc::backend::airflow {

class DagFile {
 public:
  DagFile(const Context& context, Layout& layout, DagId dag);

  const Context& context() const { return context_; }

  const plan::Plan& plan() const { return context_.program.plan(); }

  Layout& layout() { return layout_; }

  const Dag& dag() const { return layout_.dags[dag_]; }

  // What follows is written for this job, so an error points there.
  void begin_job(plan::JobId job) { job_ = job; }

  diagnostics::Diagnostic& cannot_express(std::string_view what) const;

  // The name is imported from the support package, unless another module is given.
  std::string use(const std::string& name, const std::string& module = "pwc_airflow");

  // The call is to what the support package has by this name.
  std::string call(const std::string& name, const Codes& arguments);

  // The result names a constant with this value, such as `DAYS_2`.
  std::string constant(const std::string& kind, const std::string& value);

  std::string zone(const time::Zone& zone);
  std::string days(const time::DaySet* days);
  std::string duration(std::int64_t seconds);

  // `arguments` go to `DAG`, and `tasks` in its `with` block.
  std::string finish(const Codes& arguments, const std::string& tasks);

 private:
  std::string project();

  const Context& context_;
  Layout& layout_;
  DagId dag_;
  plan::JobId job_{};

  std::map<std::string, std::set<std::string>> imports_;
  std::map<std::string, std::string> constant_names_;
  std::map<std::string, int> constant_counts_;
  std::string constants_;
};

}  // namespace pwc::backend::airflow
