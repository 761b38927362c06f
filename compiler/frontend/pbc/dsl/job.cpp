#include "compiler/frontend/pbc/dsl/job.h"

#include <algorithm>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/dsl/job_type.h"
#include "compiler/frontend/pbc/dsl/script.h"
#include "compiler/frontend/pbc/recovery/name_patterns.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/ir/limits.h"

namespace pwc::frontend::pbc {
namespace {

constexpr std::size_t most_unset_reads_kept = 64;

std::string_view word_for(Job::Kind kind, const JobType* declared) {
  switch (kind) {
    case Job::Kind::Group:
      return "job_group";
    case Job::Kind::Composite:
      return "composite_job";
    case Job::Kind::Sh:
      return "sh";
    default:
      return declared->word;
  }
}

// Patriot keeps a job's state in variables of the job, and pwc does not. The advice says what to
// use in the place of one, and is empty for any other name.
std::string_view advice_on(const Job& job, std::string_view variable) {
  const bool is_composite = job.kind == Job::Kind::Composite;

  if (variable == "@products" || variable == "@requisites") {
    return "keep the names in a variable of another name, and give it to `produce` or `require`";
  }
  if (variable == "@param") {
    return "set a param with `param`, and read it late, in single quotes: '#{@name}'";
  }
  if (variable == "@macros") {
    return "use `batch_macro` and `respond_to?`";
  }
  if (variable == "@post_processors") {
    return "use the words for hooks, such as `retrial`";
  }
  if (variable == "@start_datetime") {
    return "use `exec_date` and `start_after`";
  }
  if ((variable == "@subcommands" && (is_composite || job.kind == Job::Kind::Group)) ||
      (variable == "@contained_commands" && is_composite)) {
    return "keep what the members share in a variable of another name";
  }
  return "";
}

[[noreturn]] void refuse_variable(Machine& machine, std::string_view name, source::Location where,
                                  std::string_view advice) {
  machine.place = where;
  machine.refuse(fmt::format("`{}` is Patriot's own variable, which pwc does not have", name),
                 std::string(advice));
}

void run_block_of(Job& member, const Call& call) {
  Machine& machine = call.machine;

  // While the block runs, the settings that come into doubt are the member's.
  const auto swap_doubts = [&] {
    if (machine.recovery != nullptr) {
      member.settings_in_doubt.swap(machine.recovery->settings_in_doubt);
    }
  };
  swap_doubts();
  const absl::Cleanup leave = swap_doubts;

  const Recovery::ValueUse no_value(machine, false);
  Call running{machine, member, call.name, {member}};
  call_with_self(*call.block, {&member}, running);
}

}  // namespace

Value Job::read(Machine& machine, std::string_view name, source::Location where) {
  const Value* value = find(name);
  if (machine.recovery != nullptr && script.is_building && (value == nullptr || value->is_nil()) &&
      is_in_doubt(name.substr(1))) {
    throw Fatal{};
  }

  if (value != nullptr) {
    return *value;
  }
  if (name == "@test_mode") {
    return false;
  }
  if (name == "@config") {
    refuse_variable(machine, name, where,
                    "pass settings with `-D NAME=VALUE`, and read `ENV['NAME']`");
  }
  check_variable(machine, name, where);

  if (unset_reads.size() < most_unset_reads_kept) {
    unset_reads.push_back({std::string(name), where});
  }
  return {};
}

void Job::check_variable(Machine& machine, std::string_view name, source::Location where) const {
  if (const std::string_view advice = advice_on(*this, name); !advice.empty()) {
    refuse_variable(machine, name, where, advice);
  }
}

bool Job::is_in_doubt(std::string_view setting) const {
  if (settings_in_doubt.contains(any_setting)) {
    return true;
  }

  for (const Job* job = this; job != nullptr; job = job->parent) {
    if (job->settings_in_doubt.contains(setting) || job->settings_in_doubt.contains(any_param)) {
      return true;
    }
  }
  return false;
}

const Param* Job::find_param(std::string_view name) const {
  const auto found = std::ranges::find(params, name, &Param::name);
  return found != params.end() ? &*found : nullptr;
}

source::Location Job::place_of(std::string_view attribute) const {
  if (attribute == "commands" && commands_place.has_place()) {
    return commands_place;
  }

  const Param* param = find_param(attribute);
  return param != nullptr ? param->place : place;
}

ir::Text month_text(Machine& machine, ir::Number day) {
  ir::Text text = machine.texts().digits(machine.algebra().year(day), 4);
  return text.append_literal("-").append(machine.texts().digits(machine.algebra().month(day), 2));
}

void merge_param(Machine& machine, std::vector<Param>& params, const Param& param) {
  machine.spend(1 + std::ssize(params) / Budget::units_per_step);

  const auto same = std::ranges::find_if(params, [&](const Param& other) {
    return other.name == param.name && other.is_symbol == param.is_symbol;
  });
  if (same == params.end()) {
    constexpr std::size_t param_bytes = sizeof(Param);
    machine.reserve_elements(params.size(), param_bytes / sizeof(Value));
    params.push_back(param);
    return;
  }

  const Value old_value = same->value;
  *same = param;
  if (old_value.is<Hash>() && param.value.is<Hash>()) {
    const auto position = same - params.begin();
    const Value merged = machine.send(old_value, "deep_merge", {param.value});
    params[position].value = merged;
  }
}

void note_missing(Machine& machine, const ListedProduct& entry, bool is_need) {
  ir::MissingJobs& missing = machine.recovery->missing_jobs;

  for (std::string& pattern : patterns_for_value(entry.part.to_array(machine))) {
    (is_need ? missing.needs : missing.products).insert(std::move(pattern));
  }
}

Job& changed_job(const Call& call) {
  Job& job = call.receiver<Job>();
  if (job.script.is_building) {
    call.machine.refuse(
        fmt::format("`{}` comes too late in a string that is evaluated late", call.name),
        "call it in the job's block");
  }

  call.machine.will_change(job);
  return job;
}

Value add_member(Call& call, Job::Kind kind, Class& type, const JobType* declared) {
  Machine& machine = call.machine;
  Job& group = changed_job(call);

  if (++group.script.member_count > ir::max_jobs) {
    machine.fail(diagnostics::rules::limit,
                 fmt::format("this file makes more than {} jobs and groups", ir::max_jobs),
                 "look for a loop that never ends");
  }

  auto& member = machine.make<Job>(&type, group.script);
  member.kind = kind;
  member.type = declared;
  member.word = word_for(kind, declared);
  member.place = machine.place;
  member.parent = &group;
  member.set("@target_datetime", group.get("@target_datetime"));
  member.set("@logger", group.get("@logger"));

  if (group.macros != nullptr) {
    member.macros = group.macros;
    member.shares_macros = group.shares_macros = true;
    machine.singleton_of(member).includes = {member.macros};
  }

  if (call.block != nullptr) {
    run_block_of(member, call);
  }

  // A job whose block is left by `break` or an exception is no member.
  group.members.push_back(&member);
  return {};
}

}  // namespace pwc::frontend::pbc
