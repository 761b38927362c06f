#include "compiler/checks/context.h"

#include <functional>

#include "runtime/plan/describe.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/shape.h"

namespace pwc::checks {
namespace {

// A run reads data that it alone makes, so it can start only if something outside may bring the
// data first.
bool may_preexist(const ir::Program& program, dependencies::Use need) {
  const plan::Plan& plan = program.plan();
  const plan::Job& job = plan.jobs[need.job];

  if (plan::comes_from_outside(plan,
                               plan::skeleton_of(plan.expressions, job.needs[need.index].text))) {
    return true;
  }

  // A path that several instances share is state, which the job reads and writes again.
  if (std::holds_alternative<plan::Action>(job.work)) {
    return !program.origin(need.job).need_datasets[need.index].names_each_instance;
  }

  // A PBC job may read a folder and write its flag, or the other way round.
  return !plan::has_product_like(plan, job, plan::need_entry(job, need.index));
}

}  // namespace

Context::Context(const ir::Program& program, const project::Project& project,
                 const source::Files& files, const dependencies::Timings& timings)
    : program(program),
      project(project),
      files(files),
      timings(timings),
      plan(program.plan()),
      id_clashes(std::async(find_id_clashes, std::cref(plan))),
      graph(plan),
      deadlocks(dependencies::find_deadlocks(
          graph, [&](dependencies::Use need) { return may_preexist(program, need); })),
      missing_products(program.missing_jobs().products) {}

bool Context::may_be_among(const MissingNames& products, const dependencies::Demand& demand) const {
  const auto is_missing = [&](plan::TextId text) {
    return products.may_include(plan::skeleton_of(plan.expressions, text));
  };
  return !program.is_complete() &&
         (is_missing(demand.written) || is_missing(demand.series.entry.text));
}

source::Location Context::place_of_need(dependencies::Use use) const {
  return program.origin(use.job).needs[use.index];
}

source::Location Context::place_of_product(dependencies::Use use) const {
  return program.origin(use.job).products[use.index];
}

std::pair<std::string_view, source::Location> Context::order_of(source::Location place) const {
  return {place.has_place() ? files[place.file].path.native() : std::string_view(), place};
}

bool Context::is_coordinator(plan::JobId job) const {
  return std::holds_alternative<plan::Action>(plan.jobs[job].work);
}

const std::string& Context::file_of(plan::JobId job) const {
  return plan.expressions.strings[plan.jobs[job].file];
}

const std::string& Context::name_of(plan::JobId job) const {
  return plan.expressions.strings[plan.jobs[job].name];
}

std::string Context::id_of(const plan::Run& run) const {
  return plan::render(plan.expressions, plan.jobs[run.job].id, run.moment);
}

std::string Context::time_of(const plan::Run& run) const {
  return is_coordinator(run.job) ? time::format_instant(run.moment.time)
                                 : time::format_date(run.moment.day);
}

std::string Context::describe(const dependencies::Series& series) const {
  return plan::describe_briefly(plan.expressions, series.entry.text);
}

std::string in_ticks(std::string_view text) {
  return "`" + std::string(text) + "`";
}

}  // namespace pwc::checks
