#include <algorithm>

#include <fmt/core.h>

#include "compiler/frontend/pbc/dsl/job.h"
#include "compiler/frontend/pbc/dsl/late_interpolation.h"
#include "compiler/frontend/pbc/dsl/script.h"
#include "compiler/frontend/pbc/dsl/words.h"
#include "compiler/frontend/pbc/job_types/shipped.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/dispatch.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/ruby/unset.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "compiler/frontend/pbc/spans/variables.h"

namespace pwc::frontend::pbc {
namespace {
namespace words {

// The target time.

Value target_time(Call& call) {
  return call.receiver<Instance>().get("@target_datetime");
}

ir::Number target_wall(const Call& call) {
  const auto* time = call.receiver<Instance>().get("@target_datetime").as<Time>();
  if (time == nullptr) {
    call.machine.raise("TypeError", "@target_datetime is not a Time");
  }
  return time->wall;
}

Value date(Call& call) {
  Machine& machine = call.machine;
  return machine.string(machine.texts().date(machine.algebra().day_of(target_wall(call))));
}

Value month(Call& call) {
  Machine& machine = call.machine;
  return machine.string(month_text(machine, machine.algebra().day_of(target_wall(call))));
}

Value hour(Call& call) {
  return call.machine.algebra().hour(target_wall(call));
}

Value padded_hour(Call& call) {
  return call.machine.string(call.machine.texts().digits(*hour(call).as<Integer>(), 2));
}

Value eval_attr(Call& call) {
  return interpolate_late(call.machine, call.receiver<TargetTimeHolder>(), call[0]);
}

// Attributes.

void set_param(const Call& call, std::string name, const Value& value, bool is_symbol = false) {
  Job& job = changed_job(call);
  job.script.param_names.insert(name);
  merge_param(call.machine, job.params, {std::move(name), is_symbol, value, call.machine.place});
}

Value param(Call& call) {
  for (const auto& [key, value] : std::vector(call.hash(0).entries())) {
    set_param(call, expect_word(call.machine, key), value, key.is<Symbol>());
  }
  return {};
}

Value skip(Call& call) {
  set_param(call, "state", skipped_state);
  return {};
}

Value suspend(Call& call) {
  set_param(call, "state", suspended_state);
  return {};
}

Value commands(Call& call) {
  Job& job = changed_job(call);
  job.set("@commands", call[0].is<Array>() ? call[0] : call.machine.array({call[0]}));
  job.commands_place = call.machine.place;
  return {};
}

Value variable(Call& call) {
  return call.receiver<Instance>().read(call.machine, "@" + call.word(0), call.machine.place);
}

// Products.

// Patriot takes any `require` in a PBC file for its own word, but this one can only mean Ruby's.
bool passes_as_library(const Call& call) {
  const auto* name = call[0].as<String>();
  if (call.name != "require" || call.receiver<Job>().parent != nullptr || name == nullptr ||
      !name->text.is_constant() || !is_built_in_library(*name->text.constant())) {
    return false;
  }

  if (diagnostics::Diagnostic* warning = call.machine.warn(
          diagnostics::rules::differs_from_patriot,
          "Patriot fails on this line, since its `require` takes a list of products",
          "write `Kernel.require`, which works in both")) {
    warning->fix("require", "Kernel.require", diagnostics::Safety::Safe);
  }
  return true;
}

// The fix is left out if the call is not written as usual.
void add_brackets(const Call& call, diagnostics::Diagnostic& finding) {
  source::Location place = call.machine.place;
  std::string_view text = place.has_place() ? call.machine.session().context.files.text(place) : "";
  if (!text.starts_with(call.name)) {
    return;
  }

  text.remove_prefix(call.name.size());
  if (text.starts_with('(') && text.ends_with(')')) {
    text = text.substr(1, text.size() - 2);
    --place.end;
  }
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  place.begin = place.end - static_cast<std::uint32_t>(text.size());

  finding.fix({place, std::string(text), fmt::format("[{}]", text)}, diagnostics::Safety::Safe);
}

// If the call gives names without their brackets, the result is their list.
Array& reject_bare_products(const Call& call) {
  Machine& machine = call.machine;

  std::string help = fmt::format("write `{} [...]`, with brackets", call.name);
  if (call.name == "require" && call.receiver<Job>().parent == nullptr) {
    help += ", or load a Ruby file with `require_relative`";
  }

  const std::string given =
      call.size() == 1 ? "a " + type_name(machine, call[0]) : "several values";
  diagnostics::Diagnostic finding =
      machine.finding(diagnostics::rules::invalid_job, machine.place,
                      fmt::format("`{}` takes a list of products, not {}", call.name, given));
  finding.help(help);

  // At the top of a file, `require` may be meant as Ruby's.
  const auto is_name = [](const Value& value) {
    return value.is<String>() || value.is<Symbol>() || value.is<Array>();
  };
  if (!std::ranges::all_of(call.arguments, is_name) ||
      (call.name == "require" && call.receiver<Job>().parent == nullptr && call[0].is<String>() &&
       call.text(0).is_constant())) {
    throw Fatal{std::move(finding)};
  }

  add_brackets(call, finding);
  report_and_go_on(machine, std::move(finding));
  return machine.array(call.arguments);
}

// A name is pointed at where it is written, if that is in this call.
source::Location place_of_product(const Machine& machine, const spans::Part& part) {
  const std::optional<source::Location> origin = part.origin();
  const source::Location call = machine.place;

  const bool is_in_call =
      origin && origin->file == call.file && origin->begin >= call.begin && origin->end <= call.end;
  return is_in_call ? *origin : call;
}

Value list_products(Call& call) {
  Machine& machine = call.machine;
  Job& job = call.receiver<Job>();

  const bool is_held_back = !job.script.is_building && spans::is_held_back(machine, job.serial);
  if (!is_held_back) {
    changed_job(call);
  }

  expect_all_set(machine, call[0]);
  if (call.size() == 1 && (call[0].is_nil() || passes_as_library(call))) {
    return {};
  }

  std::vector<ListedProduct>& list = call.name == "require" ? job.needs : job.products;
  Array& given =
      call.size() == 1 && call[0].is<Array>() ? call.array(0) : reject_bare_products(call);
  Array& names =
      !given.has_spans() && std::ranges::all_of(given.leading_items(), &Value::is<String>)
          ? given
          : spans::compact(machine, spans::flatten(machine, given));

  for (const spans::Part& part : spans::parts_of(names)) {
    const source::Location place = place_of_product(machine, part);
    const auto add = [&machine, &list, place](const spans::Part& whole) {
      machine.reserve_elements(list.size() + 1, 2);
      list.push_back({whole, place});
    };

    // The order of products does not matter, so each place in the source makes its own list.
    is_held_back ? part.add_after_loop(machine, &list, place.begin, add) : add(part);
  }
  return {};
}

// Members.

Value sh(Call& call) {
  return add_member(call, Job::Kind::Sh, call.machine.builtin_class(job_class::sh));
}

Value group(Call& call) {
  return add_member(call, Job::Kind::Group, call.machine.builtin_class(job_class::group));
}

Value composite(Call& call) {
  return add_member(call, Job::Kind::Composite, call.machine.builtin_class(job_class::composite));
}

// Unknown words.

// The variable may be anywhere in the file.
bool has_local(const ast::Tree& tree, std::string_view name) {
  const auto declares = [&](const ast::Function& function) {
    return std::ranges::find(function.locals, name) != function.locals.end();
  };
  return declares(tree.top) || std::ranges::any_of(tree.functions, declares);
}

// The help is for a word that exists, but not here. It is empty for any other.
std::string help_with_scope(Machine& machine, const Job& job, std::string_view name) {
  const bool is_group = job.kind == Job::Kind::Group || job.kind == Job::Kind::Composite;

  if (machine.state.frame->is_late && has_local(job.script.tree, name)) {
    return "late evaluation does not see the file's variables: use double quotes, or a `param`";
  }
  if (is_group && machine.builtin_class(job_class::sh).own_method(name)) {
    return fmt::format("to hand it down to the members, write `param '{}' => ...`", name);
  }
  if (!is_group && machine.builtin_class(job_class::group).own_method(name)) {
    return "jobs nest only in `job_group` and `composite_job`";
  }
  if (job.find_param(name) != nullptr) {
    return fmt::format("a param is read late, in single quotes: '#{{@{}}}'", name);
  }

  for (Job* outer = job.parent; outer != nullptr; outer = outer->parent) {
    if (outer->macros != nullptr && outer->macros->own_method(name)) {
      return "a macro is seen only by the jobs that are made after it";
    }
    if (outer->singleton != nullptr && outer->singleton->find_method(name) &&
        !outer->klass->find_method(name)) {
      return "a `def` is not seen inside the block of a job or a group: use `batch_macro`";
    }
  }
  return "";
}

Value unknown_word(Call& call) {
  Machine& machine = call.machine;
  Job& job = call.receiver<Job>();

  const std::string name = call.word(0);
  call.arguments.erase(call.arguments.begin());
  call.name = name;

  const bool is_group = job.kind == Job::Kind::Group || job.kind == Job::Kind::Composite;
  if (const JobType* type = is_group ? find_job_type(machine, job, name) : nullptr) {
    check_arity(machine, call.size(), 0);
    return add_member(call, Job::Kind::Declared, *type->job_class, type);
  }

  MissingMethod missing{.help = help_with_scope(machine, job, name)};
  missing.message = job.parent == nullptr
                        ? fmt::format("`{}` is not defined", name)
                        : fmt::format("`{}` is not defined in `{}`", name, job.word);

  for (const JobType& type : job.script.types) {
    missing.more_names.push_back(type.word);
  }
  for (const ShippedJobType& shipped : shipped_job_types()) {
    missing.more_names.emplace_back(shipped.word);
  }
  for (const Frame* scope = machine.state.frame; scope != nullptr; scope = scope->outer.get()) {
    const std::vector<std::string>& locals = scope->function->locals;
    missing.more_names.insert(missing.more_names.end(), locals.begin(), locals.end());
  }

  missing.are_all_known = machine.recovery == nullptr || !machine.recovery->has_missed_code();
  raise_no_method(call, missing);
}

}  // namespace words
}  // namespace

Value set_attribute(Call& call) {
  if (call.size() != 1) {
    call.machine.fail(diagnostics::rules::invalid_job,
                      fmt::format("`{}` takes one value, and is given {}", call.name, call.size()),
                      call.size() == 0
                          ? fmt::format("to read it, write '#{{@{}}}' in single quotes", call.name)
                          : "");
  }

  words::set_param(call, std::string(call.name), call[0]);
  return {};
}

void add_job_words(Library& library) {
  constexpr Arity checked_by_itself{0, Arity::any};

  BuiltinClass& dated = library.define_class(job_class::dated);
  dated.includes = {"DateUtil"};
  dated.methods.add({
      {"_date_", words::date, 0},
      {"_month_", words::month, 0},
      {"_hour_", words::hour, 0},
      {"_HH_", words::padded_hour, 0},
      {"target_datetime", words::target_time, 0},
      {"eval_attr", words::eval_attr, 1},
  });

  BuiltinClass& base = library.define_class(job_class::base);
  base.parent = job_class::dated;
  base.methods.add({
      {"require produce", words::list_products, {1, Arity::any}},
      {"param", words::param, 1},
      {"priority start_after exec_date exec_node exec_host", set_attribute, checked_by_itself},
      {"skip", words::skip, 0},
      {"suspend", words::suspend, 0},
      {"[]", words::variable, 1},
      {"method_missing", words::unknown_word, {1, Arity::any}},
  });
  base.methods.refuse("config test_mode parser",
                      "pass settings with `-D NAME=VALUE`, and read `ENV['NAME']`");
  base.methods.refuse("job_id description build execute to_job",
                      "a job is built only after its file has run");

  BuiltinClass& group = library.define_class(job_class::group);
  group.parent = job_class::base;
  group.methods.add({
      {"sh", words::sh, 0},
      {"job_group command_group", words::group, 0},
      {"composite_job composite_command", words::composite, 0},
  });

  BuiltinClass& composite = library.define_class(job_class::composite);
  composite.parent = job_class::group;
  composite.methods.add({{"name name_suffix", set_attribute, checked_by_itself}});

  BuiltinClass& sh = library.define_class(job_class::sh);
  sh.parent = job_class::base;
  sh.methods.add({
      {"name name_suffix connector", set_attribute, checked_by_itself},
      {"commands", words::commands, 1},
  });
}

}  // namespace pwc::frontend::pbc
