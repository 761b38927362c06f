#include "compiler/driver/catalogue.h"

#include <algorithm>
#include <array>

#include "compiler/backend/airflow/rules.h"
#include "compiler/backend/common/rules.h"
#include "compiler/checks/rules.h"
#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/ir/rules.h"
#include "compiler/project/rules.h"
#include "compiler/secrets/rules.h"

namespace pwc::driver {
namespace {

using diagnostics::Rule;
namespace rules = diagnostics::rules;

constexpr std::array declared_rules{
    // diagnostics/rules.h
    &rules::unreadable_file,
    &rules::outside_project,
    &rules::encoding,
    &rules::syntax,
    &rules::limit,

    // project/rules.h
    &rules::bad_setting,
    &rules::bad_baseline,
    &rules::bad_ignore,
    &rules::unused_ignore,

    // ir/rules.h
    &rules::uri_scheme,
    &rules::no_name_node,
    &rules::unsupported_by_target,

    // secrets/rules.h
    &rules::secret_left_out,
    &rules::secret_clash,
    &rules::secret_in_plan,

    // frontend/pbc/rules/rules.h
    &rules::ruby_error,
    &rules::unknown_word,
    &rules::unsupported_ruby,
    &rules::invalid_job,
    &rules::invalid_job_type,
    &rules::invalid_hook,
    &rules::invalid_interval,
    &rules::ignored_interval,
    &rules::misleading_interval,
    &rules::misleading_folder,
    &rules::ignored_setting,
    &rules::swallowed_code,
    &rules::no_commands,
    &rules::unset_variable,
    &rules::unset_value,
    &rules::depends_on_checkout,
    &rules::differs_from_patriot,
    &rules::duplicate_key,
    &rules::misleading_csv,
    &rules::misleading_yaml,
    &rules::printed,
    &rules::unrunnable_job,

    // frontend/oozie/rules/rules.h
    &rules::schema,
    &rules::off_schema,
    &rules::byte_order_mark,
    &rules::replaced_bytes,
    &rules::unfilled_placeholder,
    &rules::template_file,
    &rules::unknown_application,
    &rules::duplicate_name,
    &rules::missing_file,
    &rules::missing_script,
    &rules::remote_application,
    &rules::include_loop,
    &rules::shared_name,
    &rules::invalid_expression,
    &rules::invalid_value,
    &rules::undefined_variable,
    &rules::missing_property,
    &rules::variable_not_passed,
    &rules::branch_variable,
    &rules::unset_key,
    &rules::empty_result,
    &rules::latent_error,
    &rules::custom_server,
    &rules::not_buildable,
    &rules::property_loop,
    &rules::forbidden_property,
    &rules::unfilled_property,
    &rules::missing_dollar,
    &rules::no_break_space,
    &rules::invalid_frequency,
    &rules::mixed_units,
    &rules::mixed_offsets,
    &rules::unknown_timezone,
    &rules::timezone_abbreviation,
    &rules::cron_ignores_timezone,
    &rules::day_in_minutes,
    &rules::date_pattern,
    &rules::zero_concurrency,
    &rules::undeclared_dataset,
    &rules::invalid_instance,
    &rules::failing_range,
    &rules::invalid_input_logic,
    &rules::coarse_uri,
    &rules::before_initial_instance,
    &rules::two_days_back,
    &rules::lone_instance,
    &rules::missing_node,
    &rules::workflow_loop,
    &rules::fork_join,
    &rules::unreachable_node,
    &rules::unrunnable_node,
    &rules::ambiguous_path,
    &rules::inferred_sources,
    &rules::comment_in_value,
    &rules::cron_weekday,
    &rules::refused_action,
    &rules::script_variable,
    &rules::shell_syntax,
    &rules::windows_script,
    &rules::bypassed_mount,
    &rules::not_honoured,
    &rules::sla_not_kept,
    &rules::remote_job_xml,
    &rules::secret_in_arguments,

    // checks/rules.h
    &rules::cycle,
    &rules::endless_wait,
    &rules::waits_for_future,
    &rules::unresolved_product,
    &rules::duplicate_id,
    &rules::misaligned_instances,
    &rules::done_flag_differs,
    &rules::similar_uri,
    &rules::too_many_names,
    &rules::deadline_too_early,
    &rules::deadline_partly_checked,
    &rules::unmatched_pattern,

    // backend/common/rules.h
    &rules::weaker_in_target,

    // backend/airflow/rules.h
    &rules::catches_up_from_start,
};

constexpr auto rules_by_name = [] {
  auto sorted = declared_rules;
  std::ranges::sort(sorted, {}, &Rule::name);
  return sorted;
}();

static_assert(std::ranges::adjacent_find(rules_by_name, {}, &Rule::name) == rules_by_name.end(),
              "two rules have one name");

}  // namespace

diagnostics::Catalogue catalogue() {
  return rules_by_name;
}

}  // namespace pwc::driver
