#include "compiler/frontend/pbc/dsl/dsl.h"

#include <absl/cleanup/cleanup.h>

#include "compiler/frontend/pbc/dsl/script.h"
#include "compiler/frontend/pbc/dsl/words.h"
#include "compiler/frontend/pbc/interpreter/run.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc {
namespace {

Job& make_file_group(Machine& machine, Script& script, const Target& target) {
  ir::Algebra& algebra = machine.algebra();

  // The target time stays as it is written, even where the clocks skip it.
  const ir::Number wall =
      algebra.add(algebra.multiply(target.day, time::seconds_per_day), target.time_of_day);
  auto& time =
      machine.make<Time>(Time::Kind::Local, wall, algebra.to_instant(machine.zone(), wall));

  auto& file = machine.make<Job>(&machine.builtin_class(job_class::group), script);
  file.word = "job_group";
  file.set("@target_datetime", time);
  file.set("@logger", machine.make<Instance>(&machine.builtin_class("Patriot::Logger")));
  script.nesting = std::make_shared<const Nesting>(Nesting{&machine.singleton_of(file)});

  machine.globals["$dt"] = machine.string(machine.texts().date(target.day));
  machine.globals["$month"] = machine.string(month_text(machine, target.day));

  // A String is always UTF-8.
  const std::string& home = machine.session().context.settings.root.native();
  if (!support::find_bad_byte(home)) {
    machine.globals["$home"] = machine.string(home);
  }
  return file;
}

// The jobs that were made before a statement ended the file are still checked.
void run_top(Machine& machine, Frame& top, Job& file) {
  try {
    run_frame(machine, top);
  } catch (const Fatal& fatal) {
    if (!fatal.is_follow_on()) {
      throw;
    }
  }

  if (machine.recovery != nullptr) {
    file.settings_in_doubt = std::move(machine.recovery->settings_in_doubt);
  }
}

std::vector<Template> build_jobs(Machine& machine, Job& file) {
  file.script.is_building = true;

  const std::vector<Resolved> jobs = resolve_jobs(machine, file);
  std::vector<Template> templates;
  templates.reserve(jobs.size());

  for (const Resolved& resolved : jobs) {
    templates.push_back(lower(machine, resolved));
  }
  return templates;
}

// Files use this much of Patriot's own modules. A plugin needs more, which is refused.
void add_patriot_constants(Library& library) {
  const auto define = [&](std::string_view module,
                          std::initializer_list<std::pair<std::string_view, int>> values) {
    for (const auto& [name, value] : values) {
      library.define_module(module).constants[name] = [number = value](Machine&) { return number; };
    }
  };

  for (const std::string_view module : {"Patriot", "Patriot::Command", "Patriot::JobStore"}) {
    library.define_module(module);
  }
  define("Patriot::Command::ExitCode", {{"SUCCEEDED", 0}, {"FAILED", 1}});
  define("Patriot::JobStore::JobState",
         {{"SUCCEEDED", skipped_state}, {"WAIT", waiting_state}, {"SUSPEND", suspended_state}});

  library.define_module("Patriot::Util").constants["DateUtil"] = [](Machine& machine) -> Value {
    return machine.builtin_class("DateUtil");
  };

  for (const std::string_view name : {"Base", "CommandGroup", "CompositeCommand", "ShCommand"}) {
    library.define_module("Patriot::Command").constants[name] = [](Machine& machine) -> Value {
      machine.refuse("pwc does not have Patriot's classes of commands",
                     "declare a job type with `job_type`, and share code with `load_macro`");
    };
  }
}

}  // namespace

void add_dsl(Library& library) {
  add_patriot_constants(library);
  add_job_words(library);
  add_hook_words(library);
  add_macro_words(library);
  add_job_type_words(library);
  add_expansion_words(library);
}

std::vector<Template> evaluate_file(Machine& machine, const ast::Tree& tree, const Target& target) {
  Script script{tree};
  Job& file = make_file_group(machine, script, target);

  try {
    const std::shared_ptr<Frame> top = make_frame(machine, tree.top, file, script.nesting);
    const absl::Cleanup leave = [&] { machine.state.frame = nullptr; };
    run_top(machine, *top, file);

    // Building calls methods too, and some of those look at their caller.
    machine.state.frame = top.get();
    return build_jobs(machine, file);
  } catch (RubyError& error) {
    machine.findings.push_back(std::move(error.finding));
  } catch (Fatal& fatal) {
    machine.findings.push_back(std::move(fatal.finding));
  } catch (const NonLocalJump& jump) {
    machine.findings.push_back(
        machine.finding(diagnostics::rules::ruby_error, jump.place,
                        "break from a block whose call is over (LocalJumpError)"));
  }
  return {};
}

}  // namespace pwc::frontend::pbc
