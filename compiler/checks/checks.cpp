#include "compiler/checks/checks.h"

#include <array>

#include "compiler/checks/rules.h"

namespace pwc::checks {
namespace {

constexpr std::array all_checks{
    check_cycle,
    check_deadline_too_early,
    check_done_flag_differs,
    check_duplicate_id,
    check_endless_wait,
    check_misaligned_instances,
    check_no_name_node,
    check_similar_uri,
    check_too_many_names,
    check_unmatched_pattern,
    check_unresolved_product,
    check_uri_scheme,
    check_waits_for_future,
};

}  // namespace

void run(const ir::Program& program, const project::Project& project, const source::Files& files,
         const dependencies::Timings& timings, diagnostics::Diagnostics& out,
         const std::stop_token& stop) {
  const Context context(program, project, files, timings);

  for (const auto check : all_checks) {
    if (stop.stop_requested()) {
      return;
    }
    check(context, out);
  }
}

}  // namespace pwc::checks
