#include "compiler/checks/checks.h"

#include <array>

#include "compiler/checks/rules.h"

namespace pwc::checks {
namespace {

struct Check {
  void (*run)(const Context&, diagnostics::Diagnostics&);

  // A check needs every job if one that failed to compile could account for what it finds.
  bool needs_every_job;
};

constexpr std::array all_checks{
    Check{check_cycle, false},
    Check{check_deadline_too_early, false},
    Check{check_done_flag_differs, true},
    Check{check_duplicate_id, false},
    Check{check_endless_wait, true},
    Check{check_misaligned_instances, true},
    Check{check_no_name_node, false},
    Check{check_similar_uri, true},
    Check{check_too_many_names, false},
    Check{check_unmatched_pattern, true},
    Check{check_unresolved_product, true},
    Check{check_uri_scheme, true},
    Check{check_waits_for_future, true},
};

}  // namespace

void run(const ir::Program& program, const project::Project& project, const source::Files& files,
         const dependencies::Timings& timings, diagnostics::Diagnostics& out) {
  const Context context(program, project, files, timings);

  for (const Check& check : all_checks) {
    if (program.is_complete() || !check.needs_every_job) {
      check.run(context, out);
    }
  }
}

}  // namespace pwc::checks
