#include "compiler/frontend/pbc/ruby/unset.h"

#include <fmt/core.h>

#include "compiler/frontend/pbc/partial/example.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/gaps.h"
#include "compiler/frontend/pbc/ruby/machine.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"

namespace pwc::frontend::pbc {
namespace {

Value nil_for(Machine& machine, Unset unset) {
  machine.reserve_bytes(unset.name.size(), unset.name.size() + unset.help.size());
  return Nil{&*machine.session().unset_reads.insert(std::move(unset)).first};
}

// The line to change is the one that reads the variable, however often its value is used.
diagnostics::Diagnostic finding_about(Machine& machine, const Unset& unset,
                                      const diagnostics::Rule& rule, std::string message) {
  diagnostics::Diagnostic finding = machine.finding(rule, unset.place, std::move(message));

  const source::Location use = machine.place;
  const bool is_in_place =
      use.file == unset.place.file && use.begin < unset.place.end && unset.place.begin < use.end;
  if (use.has_place() && !is_in_place) {
    finding.notes.insert(finding.notes.begin(), {"its value is used here", use});
  }

  const auto& earlier = machine.session().globals_of_earlier_files;
  if (const auto setter = earlier.find(unset.name); setter != earlier.end()) {
    finding.note(setter->second, "it is set here, but for another file");
  }

  constexpr std::string_view before = "ENV['";
  constexpr std::string_view after = "']";
  if (unset.name.starts_with(before)) {
    finding.setting(
        {"properties",
         unset.name.substr(before.size(), unset.name.size() - before.size() - after.size())});
  }
  return finding.help(unset.help);
}

}  // namespace

Value unset_environment_value(Call& call) {
  Machine& machine = call.machine;
  const Example name(machine.witness(), to_text(machine, call[1]));

  return nil_for(machine, {fmt::format("ENV['{}']", name), machine.place,
                           fmt::format("pwc does not read the environment: set it with `-D {}=...` "
                                       "or under `[properties]`, or give a default with `||`",
                                       name)});
}

bool is_environment(const Value& value) {
  const Hash* hash = value.as<Hash>();
  const Proc* fallback = hash != nullptr ? hash->default_proc.as<Proc>() : nullptr;
  const Function* code = fallback != nullptr ? fallback->native.target<Function>() : nullptr;
  return code != nullptr && *code == unset_environment_value;
}

Value unset_global(Machine& machine, const std::string& name, source::Location place) {
  const Value nil = nil_for(
      machine,
      {name, place,
       "each file has its own globals: set it here, or in a macro file that this one loads"});

  // In Patriot the global would have a value, so even a test of it comes out differently.
  if (machine.session().globals_of_earlier_files.contains(name)) {
    machine.place = place;
    machine.findings.push_back(finding_about(machine, *cause_of(nil),
                                             diagnostics::rules::unset_variable,
                                             fmt::format("`{}` is not set in this file", name)));
  }
  return nil;
}

void expect_set(Machine& machine, const Value& value) {
  const Unset* unset = cause_of(value);
  if (unset == nullptr || is_gap(value)) {
    return;
  }

  std::erase_if(machine.findings, [&](const diagnostics::Diagnostic& warning) {
    return warning.rule == &diagnostics::rules::unset_variable && warning.location == unset->place;
  });
  throw Fatal{finding_about(machine, *unset, diagnostics::rules::unset_value,
                            fmt::format("`{}` is not set, and its value is needed", unset->name))};
}

void expect_all_set(Machine& machine, const Value& value) {
  expect_set(machine, value);

  if (const auto* list = value.as<Array>()) {
    const Machine::NestingLevel level(machine);
    const std::vector<Value> elements = list->possible_items();
    machine.spend(std::ssize(elements) / Budget::units_per_step);

    for (const Value& element : elements) {
      expect_all_set(machine, element);
    }
  }
}

void warn_if_unset(Machine& machine, const Value& value) {
  if (const Unset* unset = cause_of(value); unset != nullptr && !is_gap(value)) {
    machine.findings.push_back(
        finding_about(machine, *unset, diagnostics::rules::unset_variable,
                      fmt::format("`{}` is not set, so it counts as 0", unset->name)));
  }
}

}  // namespace pwc::frontend::pbc
