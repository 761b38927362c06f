#include "compiler/backend/airflow/deadlines.h"

#include <fmt/core.h>

#include "compiler/backend/airflow/expressions.h"
#include "compiler/backend/common/rules.h"

namespace pwc::backend::airflow {
namespace {

Codes term_arguments(const std::string& task_id, const char* kind, const std::string& limit) {
  return {string_literal(task_id), string_literal(kind), of_run(limit)};
}

Codes terms_of_sla(DagFile& file, const plan::Sla& sla, const std::string& name) {
  ir::Algebra& algebra = file.context().program.algebra();
  Codes terms;

  const auto add = [&](const char* kind, plan::NumberId limit, bool mails) {
    Codes arguments = term_arguments(name + "." + kind, kind, number_code(file, limit));
    if (mails && !sla.contacts.empty()) {
      arguments.push_back("contacts=" + list_of(string_literals(sla.contacts)));
    }
    if (sla.is_silent) {
      arguments.push_back("is_silent=" + of_run(number_code(file, *sla.is_silent)));
    }
    terms.push_back(file.call("Term", arguments));
  };
  const auto instant = [&](plan::NumberId seconds) {
    return algebra.store(algebra.add(algebra.load(sla.nominal_time), algebra.load(seconds)));
  };

  if (sla.should_start) {
    add("start", instant(*sla.should_start), sla.mails_start);
  }
  if (sla.should_end) {
    add("end", instant(*sla.should_end), sla.mails_end);
  }
  if (sla.max_duration) {
    add("duration", *sla.max_duration, sla.mails_duration);
  }
  return terms;
}

}  // namespace

Codes deadline_terms(DagFile& file, plan::JobId job) {
  const Context& context = file.context();
  const auto& action = std::get<plan::Action>(file.plan().jobs[job].work);
  Codes terms;

  if (const std::int64_t seconds = context.jobs[job].run_settings.deadline; seconds > 0) {
    const std::string due =
        action.kick_off ? fmt::format("max(run.time, {})", *action.kick_off) : "run.time";
    const std::string limit = fmt::format("{} + {}", due, seconds);
    terms.push_back(file.call("Term", term_arguments("deadline", "end", limit)));
  }

  int count = 0;
  for (std::size_t index = 0; index < action.slas.size(); ++index) {
    const plan::Sla& sla = action.slas[index];

    if (sla.step.empty()) {
      const std::string name = ++count == 1 ? "sla" : fmt::format("sla{}", count);
      append_all(terms, terms_of_sla(file, sla, name));
    } else {
      context.diagnostics
          .report(diagnostics::rules::weaker_in_target,
                  context.program.origin(job).slas[index].place,
                  "Airflow does not watch the SLA of a workflow's step")
          .help("give the SLA to the workflow, or to its coordinator");
    }
  }
  return terms;
}

}  // namespace pwc::backend::airflow
