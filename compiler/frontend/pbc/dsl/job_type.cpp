// Job types are declared here, and their declarations found.

#include "compiler/frontend/pbc/dsl/job_type.h"

#include <algorithm>

#include <fmt/core.h>

#include "compiler/frontend/pbc/dsl/loading.h"
#include "compiler/frontend/pbc/dsl/script.h"
#include "compiler/frontend/pbc/dsl/words.h"
#include "compiler/frontend/pbc/job_types/shipped.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/definitions.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"

namespace pwc::frontend::pbc {
namespace {
namespace declaring {

constexpr std::string_view class_name = "Patriot::JobType";

// A declaration is the `self` of a `job_type` block.
struct Declaration final : Instance {
  using Instance::Instance;

  JobType type;
};

[[noreturn]] void reject(Machine& machine, std::string message, std::string help = "") {
  machine.fail(diagnostics::rules::invalid_job_type, std::move(message), std::move(help));
}

JobType::Attribute& attribute_named(const Call& call, const std::string& name) {
  JobType& type = call.receiver<Declaration>().type;

  const auto known = std::ranges::find(type.attributes, name, &JobType::Attribute::name);
  if (known != type.attributes.end()) {
    return *known;
  }

  const std::optional<Method> taken = call.machine.builtin_class(job_class::base).find_method(name);
  if (taken && taken->owner->name != "Kernel") {
    reject(call.machine,
           fmt::format("an attribute cannot be called `{}`, which every job has", name));
  }
  return type.attributes.emplace_back(JobType::Attribute{name});
}

// This serves both `attributes :a, :b, c: default` and `required :a`.
Value attributes(Call& call) {
  for (const Value& argument : call.arguments) {
    if (const auto* defaults = argument.as<Hash>()) {
      for (const auto& [key, value] : defaults->entries()) {
        attribute_named(call, expect_word(call.machine, key)).default_value = value;
      }
    } else {
      attribute_named(call, expect_word(call.machine, argument)).is_required |=
          call.name == "required";
    }
  }
  return {};
}

Value set_block(Call& call) {
  JobType& type = call.receiver<Declaration>().type;
  (call.name == "id" ? type.id : type.commands) = &expect_block(call);
  return {};
}

const JobType* find_declared(const Script& script, std::string_view word) {
  const auto found = std::ranges::find(script.types, word, &JobType::word);
  return found != script.types.end() ? &*found : nullptr;
}

Value declare(Call& call) {
  Machine& machine = call.machine;
  Script& script = changed_job(call).script;

  const std::string word = call.word(0);
  if (machine.builtin_class(job_class::group).find_method(word)) {
    reject(machine, fmt::format("a job type cannot be called `{}`, which is a word already", word));
  }

  auto& declaration = machine.make<Declaration>(&machine.builtin_class(class_name));
  Call declaring{machine, declaration, call.name};
  const Recovery::ValueUse whole_declaration(machine, true);
  call_with_self(expect_block(call), {&declaration}, declaring);

  JobType type = declaration.type;
  if (type.commands == nullptr) {
    reject(machine, fmt::format("the job type `{}` does not say what it runs", word),
           "add `commands { run 'program', @argument }`");
  }

  type.word = word;
  type.place = machine.place;
  type.job_class = &machine.make_class(&machine.builtin_class(job_class::base));
  for (const JobType::Attribute& attribute : type.attributes) {
    machine.define_method(*type.job_class, attribute.name, machine.native(set_attribute));
  }

  // The first declaration of a word stands, so a file's own beats the project's.
  if (find_declared(script, word) == nullptr) {
    script.types.push_back(std::move(type));
  }
  return {};
}

// A file of declarations has a group and constants of its own.
void load_declarations(Machine& machine, Job& group, source::FileId file) {
  Script& script = group.script;
  auto& scope = machine.make<Job>(&machine.builtin_class(job_class::group), script);
  scope.set("@target_datetime", group.get("@target_datetime"));

  const auto own_constants = std::make_shared<const Nesting>(Nesting{&machine.singleton_of(scope)});
  run_file_in(machine, scope, file, own_constants);

  if (!scope.members.empty()) {
    machine.place = scope.members.front()->place;
    reject(machine, "a file of job types cannot hold jobs");
  }
}

}  // namespace declaring
}  // namespace

const JobType* find_job_type(Machine& machine, Job& group, std::string_view word) {
  Script& script = group.script;
  const Context& context = machine.session().context;
  if (script.is_building || declaring::find_declared(script, word) != nullptr) {
    return declaring::find_declared(script, word);
  }

  machine.will_change(0);
  if (!std::exchange(script.has_project_types, true)) {
    for (const std::filesystem::path& path : context.settings.job_types) {
      const source::FileId file = context.files.load(path);
      expect_usable_as_code(machine, file);
      declaring::load_declarations(machine, group, file);
    }
  }

  for (const ShippedJobType& shipped : shipped_job_types()) {
    if (shipped.word == word && declaring::find_declared(script, word) == nullptr) {
      const std::string name = fmt::format("<built-in>/{}.pat", word);
      const auto [entry, is_new] = machine.session().named_files.try_emplace(name);
      if (is_new) {
        entry->second =
            context.files.add(name, fmt::format("{}\n{}", shipped_preamble(), shipped.declaration));
      }
      declaring::load_declarations(machine, group, entry->second);
    }
  }
  return declaring::find_declared(script, word);
}

void add_job_type_words(Library& library) {
  library.define_class(job_class::group).methods.add({{"job_type", declaring::declare, 1}});

  library.define_class(declaring::class_name)
      .methods.add({
          {"attributes required", declaring::attributes, {1, Arity::any}},
          {"id commands", declaring::set_block, 0},
      });
}

}  // namespace pwc::frontend::pbc
