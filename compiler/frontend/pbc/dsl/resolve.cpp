#include "compiler/frontend/pbc/dsl/resolve.h"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "compiler/diagnostics/rules.h"
#include "compiler/frontend/pbc/dsl/job_type.h"
#include "compiler/frontend/pbc/dsl/late_interpolation.h"
#include "compiler/frontend/pbc/dsl/script.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/unset.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::pbc {
namespace {

namespace rules = diagnostics::rules;

// These params say when and where a job runs. They are evaluated late, in this order.
constexpr std::array<std::string_view, 5> placement{"priority", "start_after", "exec_date",
                                                    "exec_node", "exec_host"};

// Patriot's own objects have variables of these names.
constexpr std::array<std::string_view, 8> reserved_params{
    "config", "logger", "param", "requisites", "products", "macros", "test_mode", "COMMAND_CLASS"};

bool is_variable_name(std::string_view name) {
  const auto is_letter = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
  };
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::ranges::all_of(name, is_letter);
}

void check_param(Machine& machine, const Job& job, const Param& param) {
  machine.place = param.place;

  if (!is_variable_name(param.name)) {
    machine.fail(rules::invalid_job, fmt::format("`{}` cannot be the name of a param", param.name),
                 "a param becomes a variable, so its name is letters, digits and `_`");
  }
  if (std::ranges::find(reserved_params, param.name) != reserved_params.end()) {
    machine.fail(rules::invalid_job,
                 fmt::format("Patriot keeps the name `{}` for itself", param.name));
  }
  if (job.get("@" + param.name).is_nil()) {
    return;
  }

  Fatal fatal{machine.finding(rules::invalid_job, param.place,
                              fmt::format("`{}` is set twice", param.name))};
  if (const Param* first = job.find_param(param.name); first != &param) {
    fatal.finding.note(first->place, "one is a symbol and the other a string");
  } else if (param.name == "commands") {
    fatal.finding.note(job.commands_place, "a job that has its own cannot inherit any");
  } else {
    fatal.finding.note(job.place,
                       fmt::format("this job has the variable `@{}` already", param.name));
  }
  throw Fatal(std::move(fatal));
}

// Params become variables only now, so a block that read one got nil.
void bind_params(Machine& machine, Job& job, const std::vector<Param>& inherited) {
  std::vector<Param> merged = inherited;
  for (const Param& own : job.params) {
    merge_param(machine, merged, own);
  }
  job.params = std::move(merged);

  for (const Param& param : job.params) {
    if (keep_going(machine, [&] { check_param(machine, job, param); })) {
      job.set("@" + param.name, param.value);
    } else {
      job.settings_in_doubt.insert(param.name);
    }
  }

  for (const UnsetRead& read : std::exchange(job.unset_reads, {})) {
    if (job.find_param(read.name.substr(1)) != nullptr) {
      machine.place = read.place;
      machine.warn(
          rules::unset_variable, fmt::format("`{}` is still nil here", read.name),
          fmt::format("a param is set when its job is built: write '#{{{}}}' in single quotes",
                      read.name));
    }
  }
}

// A late variable that is not set is often an optional param, so only a likely slip is reported.
void check_late_reads(Machine& machine, Job& job) {
  for (const UnsetRead& read : std::exchange(job.unset_reads, {})) {
    std::vector<std::string> names;
    for (const auto& [name, value] : job.variables) {
      names.push_back(name);
    }

    const std::optional<std::string> near = support::near_match(read.name, names);
    if (near && *near != read.name && !job.script.param_names.contains(read.name.substr(1))) {
      machine.place = read.place;
      if (auto* finding =
              machine.warn(rules::unset_variable, fmt::format("`{}` is not set", read.name))) {
        finding->suggest(read.name, *near);
      }
    }
  }
}

bool is_set_in_members(const Job& group, const std::string& variable) {
  return std::ranges::any_of(group.members, [&](const Job* member) {
    return member->find(variable) != nullptr || member->find_param(variable.substr(1)) != nullptr ||
           is_set_in_members(*member, variable);
  });
}

std::vector<ListedProduct> evaluate_entry(Machine& machine, Job& job, const ListedProduct& entry) {
  if (const std::optional<Value> name = entry.part.element()) {
    return {{spans::Part(interpolate_late(machine, job, *name)), entry.place}};
  }

  const Value names = interpolate_late(machine, job, entry.part.to_array(machine));

  std::vector<ListedProduct> evaluated;
  for (const spans::Part& part : spans::parts_of(*names.as<Array>())) {
    evaluated.push_back({part, entry.place});
  }
  return evaluated;
}

// A group evaluates a name with its own params, but leaves one that needs its members' to them.
std::vector<ListedProduct> evaluate_group_entry(Machine& machine, Job& group,
                                                const ListedProduct& entry) {
  const auto needs_members = [&] {
    return std::ranges::any_of(std::exchange(group.unset_reads, {}), [&](const UnsetRead& read) {
      return is_set_in_members(group, read.name);
    });
  };

  try {
    const Recovery::Rescuer rescuer(machine, [](const Value&) { return true; });
    const std::vector<ListedProduct> evaluated = evaluate_entry(machine, group, entry);
    return needs_members() ? std::vector{entry} : evaluated;
  } catch (const RubyError&) {
    if (!needs_members()) {
      throw;
    }
    return {entry};
  }
}

void evaluate_list(Machine& machine, Job& job, std::vector<ListedProduct>& list) {
  for (const ListedProduct& entry : std::exchange(list, {})) {
    const bool is_known = keep_going(machine, [&] {
      const std::vector<ListedProduct> evaluated = job.kind == Job::Kind::Group
                                                       ? evaluate_group_entry(machine, job, entry)
                                                       : evaluate_entry(machine, job, entry);
      list.insert(list.end(), evaluated.begin(), evaluated.end());
    });

    if (!is_known) {
      note_missing(machine, entry, &list == &job.needs);
    }
  }
}

void evaluate_attribute(Machine& machine, Job& job, std::string_view name,
                        const Value& fallback = {}) {
  const std::string variable = "@" + std::string(name);
  Value value = job.get(variable);
  if (value.is_nil() && (!fallback.is_nil() || cause_of(fallback) != nullptr)) {
    value = fallback;
  }

  if (!keep_going(machine, [&] { value = interpolate_late(machine, job, value); })) {
    job.settings_in_doubt.emplace(name);
    job.set(variable, Value());
  } else if (!value.is_nil()) {
    job.set(variable, value);
  }
}

void evaluate_attributes(Machine& machine, Job& job) {
  machine.place = job.place;
  std::optional<CallerNote> note;
  if (job.parent != nullptr) {
    note.emplace(machine, "evaluated late, for this", job.word);
  }

  evaluate_list(machine, job, job.needs);
  evaluate_list(machine, job, job.products);
  if (job.kind == Job::Kind::Group) {
    return;
  }

  for (const std::string_view name : placement) {
    evaluate_attribute(machine, job, name);
  }

  if (job.kind == Job::Kind::Declared) {
    for (const JobType::Attribute& attribute : job.type->attributes) {
      evaluate_attribute(machine, job, attribute.name, attribute.default_value);
    }
  } else {
    if (job.kind == Job::Kind::Sh) {
      evaluate_attribute(machine, job, "connector", machine.string("&&"));
      evaluate_attribute(machine, job, "commands");
    }
    evaluate_attribute(machine, job, "name");
    evaluate_attribute(machine, job, "name_suffix");
  }

  note.reset();
  check_late_reads(machine, job);
}

// A composite runs as one job, so what is inside it has no settings or hooks of its own.
void check_step(Machine& machine, const Job& step) {
  if (!step.hooks.empty()) {
    machine.place = step.hooks.front().place;
    report_and_go_on(machine, machine
                                  .finding(rules::invalid_hook, machine.place,
                                           "a step of a composite job cannot have a hook")
                                  .help("move it to the `composite_job`"));
  }

  for (const Param& param : step.params) {
    if (param.name == "state" || std::ranges::find(placement, param.name) != placement.end()) {
      machine.place = param.place;
      machine.warn(rules::ignored_setting, "this has no effect on a step of a composite job",
                   "move it to the `composite_job`, or make the step a job of its own");
    }
  }
}

template <class T>
void add_all(Machine& machine, std::vector<T>& list, const std::vector<T>& more,
             bool in_front = false) {
  machine.reserve_elements(list.size() + more.size(), 2 * more.size());
  list.insert(in_front ? list.begin() : list.end(), more.begin(), more.end());
}

class Resolver {
 public:
  explicit Resolver(Machine& machine) : machine_(machine) {}

  // `composite` is the outermost one that the job is in.
  void resolve(Job& job, const std::vector<Param>& inherited, Resolved* composite) {
    const Machine::NestingLevel level(machine_);
    if (composite != nullptr) {
      check_step(machine_, job);
    }

    bind_params(machine_, job, inherited);
    evaluate_attributes(machine_, job);

    if (job.kind == Job::Kind::Group) {
      resolve_group(job, composite);
      return;
    }

    Resolved own{&job};
    Resolved& whole = composite != nullptr ? *composite : own;
    if (composite != nullptr) {
      add_all(machine_, whole.job->needs, job.needs);
      add_all(machine_, whole.job->products, job.products);
    }

    if (job.kind != Job::Kind::Composite) {
      whole.steps.push_back(&job);
    }
    for (Job* member : job.members) {
      resolve(*member, job.params, &whole);
    }

    if (composite == nullptr) {
      jobs.push_back(std::move(own));
    }
  }

  std::vector<Resolved> jobs;

 private:
  void resolve_group(Job& group, Resolved* composite) {
    for (Job* member : group.members) {
      add_all(machine_, member->needs, group.needs);
      add_all(machine_, member->products, group.products);
      add_all(machine_, member->hooks, group.hooks, true);

      resolve(*member, group.params, composite);
    }
  }

  Machine& machine_;
};

}  // namespace

std::vector<Resolved> resolve_jobs(Machine& machine, Job& file) {
  Resolver resolver(machine);
  resolver.resolve(file, {}, nullptr);
  return std::move(resolver.jobs);
}

}  // namespace pwc::frontend::pbc
