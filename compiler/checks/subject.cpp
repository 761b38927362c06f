#include "compiler/checks/subject.h"

#include "runtime/plan/describe.h"
#include "runtime/plan/evaluate.h"

namespace pwc::checks {

Subject::Subject(const ir::Program& program, const source::Files& files)
    : program(program),
      files(files),
      plan(program.plan()),
      graph(plan),
      deadlocks(dependencies::find_deadlocks(graph, [this](dependencies::Use need) {
        // A path that several instances share is state, which the job reads and writes again.
        return is_coordinator(need.job) &&
               !this->program.origin(need.job).need_datasets[need.index].names_each_instance;
      })) {}

source::Span Subject::place_of_need(dependencies::Use use) const {
  return program.origin(use.job).needs[use.index];
}

source::Span Subject::place_of_product(dependencies::Use use) const {
  return program.origin(use.job).products[use.index];
}

std::pair<std::string_view, source::Span> Subject::order_of(source::Span place) const {
  return {place.has_place() ? files[place.file].path.native() : std::string_view(), place};
}

bool Subject::is_coordinator(plan::JobId job) const {
  return std::holds_alternative<plan::Action>(plan.jobs[job].work);
}

const std::string& Subject::file_of(plan::JobId job) const {
  return plan.expressions.strings[plan.jobs[job].file];
}

const std::string& Subject::name_of(plan::JobId job) const {
  return plan.expressions.strings[plan.jobs[job].name];
}

std::string Subject::id_of(const plan::Run& run) const {
  return plan::render(plan.expressions, plan.jobs[run.job].id, run.moment);
}

std::string Subject::time_of(const plan::Run& run) const {
  return is_coordinator(run.job) ? plan::format_instant(run.moment.time)
                                 : plan::format_date(run.moment.day);
}

std::string Subject::describe(const dependencies::Series& series) const {
  return plan::describe(plan.expressions, series.entry.text);
}

std::string in_ticks(std::string_view text) {
  return "`" + std::string(text) + "`";
}

}  // namespace pwc::checks
