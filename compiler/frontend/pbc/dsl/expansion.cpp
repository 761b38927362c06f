// The words of a job type's `id` and `commands` blocks take values, never shell text, so an
// attribute reaches its program as it was written.

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "compiler/frontend/pbc/dsl/job_type.h"
#include "compiler/frontend/pbc/dsl/shell_quote.h"
#include "compiler/frontend/pbc/dsl/words.h"
#include "compiler/frontend/pbc/partial/example.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/frontend/pbc/spans/arrays.h"

namespace pwc::frontend::pbc {
namespace {
namespace expanding {

constexpr std::string_view class_name = "Patriot::Expansion";

// An expander is the `self` of those blocks.
struct Expander final : TargetTimeHolder {
  Expander(Class* its_class, Job& its_job, Array& output)
      : TargetTimeHolder(its_class, its_job.script), job(its_job), commands(output) {}

  Job& job;
  Array& commands;
};

ir::Text quoted(Machine& machine, const Value& value) {
  const ir::Text text = to_text(machine, value);
  const Session& session = machine.session();

  // Whether a path under `$home` is quoted must not depend on what the checkout is called.
  const bool holds_home =
      session.has_read_home &&
      text.literals().find(session.context.settings.root.native()) != std::string::npos;
  return holds_home ? in_shell_quotes(machine.algebra(), machine.texts(), text)
                    : shell_quote(machine.algebra(), machine.texts(), text);
}

// Lists are flattened, and nil is left out.
ir::Text quoted_words(Machine& machine, std::vector<Value> values) {
  Array& given = machine.array(std::move(values));
  expect_all_set(machine, given);

  Array& words = spans::compact(machine, spans::flatten(machine, given));
  const auto quote = [&](const Value& word) -> Value {
    return machine.string(quoted(machine, word));
  };
  return spans::join(machine, spans::map(machine, words, quote), " ");
}

void add_command(const Call& call, ir::Text command) {
  Array& commands = call.receiver<Expander>().commands;
  call.machine.will_change(commands);
  commands.push_back(call.machine.string(std::move(command)));
}

// The word is written `run 'program', @argument...`.
Value run(Call& call) {
  add_command(call, quoted_words(call.machine, call.arguments));
  return {};
}

// `program 'hive'` gives the words that `[programs]` has for it, or else its name.
Value program(Call& call) {
  Machine& machine = call.machine;
  const std::vector<plan::NamedCommand>& programs = machine.session().context.settings.programs;

  const std::string name = call.word(0);
  const auto named = std::ranges::find(programs, name, &plan::NamedCommand::name);

  std::vector<Value> words;
  for (const std::string& word : named != programs.end() ? named->words : std::vector{name}) {
    words.emplace_back(machine.string(word));
  }
  return machine.array(std::move(words));
}

bool is_shell_name(std::string_view name) {
  const auto is_letter = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::ranges::all_of(name, is_letter);
}

// The word is written `shell 'script', @argument..., variable: @value...`. The script reads "$@"
// and "$variable".
Value shell(Call& call) {
  Machine& machine = call.machine;
  ir::Text command;

  if (call.has_keywords) {
    for (const auto& [key, value] : call.hash(call.size() - 1).entries()) {
      const std::string name = expect_word(machine, key);
      if (!is_shell_name(name)) {
        machine.fail(diagnostics::rules::invalid_job_type,
                     fmt::format("`{}` cannot be the name of a shell variable", name));
      }
      command.append_literal(name + "=").append(quoted(machine, value)).append_literal("\n");
    }
    call.arguments.pop_back();
  }

  if (call.size() > 1) {
    const std::vector<Value> arguments(call.arguments.begin() + 1, call.arguments.end());
    command.append_literal("set -- ").append(quoted_words(machine, arguments)).append_literal("\n");
  }

  add_command(call, command + call.text(0));
  return {};
}

// The arguments are `:attribute, 'why', 'help'`. The finding stands where the job set the
// attribute.
diagnostics::Diagnostic finding_of(const Call& call, const diagnostics::Rule& rule) {
  Machine& machine = call.machine;
  const Job& job = call.receiver<Expander>().job;

  diagnostics::Diagnostic finding{&rule, rule.severity,
                                  fmt::format("{}", Example(machine.witness(), call.text(1))),
                                  job.place_of(call.word(0))};
  if (call.size() > 2) {
    finding.help(fmt::format("{}", Example(machine.witness(), call.text(2))));
  }
  return finding;
}

void report(const Call& call, const diagnostics::Rule& rule) {
  call.machine.will_change(0);
  call.machine.findings.push_back(finding_of(call, rule));
}

Value reject(Call& call) {
  throw Fatal{finding_of(call, diagnostics::rules::invalid_job)};
}

Value ignore(Call& call) {
  report(call, diagnostics::rules::ignored_setting);
  return {};
}

// This is thrown to leave the `commands` block.
struct CannotRun {
  ir::Text reason;
};

// The word is for what Patriot compiles and then fails to run. The job keeps its place in the
// graph.
Value cannot_run(Call& call) {
  report(call, diagnostics::rules::unrunnable_job);
  throw CannotRun{call.text(1)};
}

Array& failing_commands(Machine& machine, const ir::Text& reason) {
  const ir::Text word = shell_quote(machine.algebra(), machine.texts(), reason);
  return machine.array({machine.string(ir::Text("printf '%s\\n' ") + word + " >&2; exit 1")});
}

Value run_block(Machine& machine, Proc& block, Expander& expander) {
  Call call{machine, expander, "call"};
  return call_with_self(block, {&expander}, call);
}

}  // namespace expanding
}  // namespace

Expansion expand_declared_job(Machine& machine, Job& job) {
  const JobType& type = *job.type;

  Array& commands = machine.array();
  auto& expander = machine.make<expanding::Expander>(&machine.builtin_class(expanding::class_name),
                                                     job, commands);
  expander.variables = job.variables;

  machine.place = job.place;
  const CallerNote note(machine, "for this job of the type", type.word);

  Expansion expansion{.commands = &commands};
  try {
    if (type.id != nullptr) {
      expansion.id = to_text(machine, expanding::run_block(machine, *type.id, expander));
    }
    expanding::run_block(machine, *type.commands, expander);
  } catch (const expanding::CannotRun& unrunnable) {
    expansion.commands = &expanding::failing_commands(machine, unrunnable.reason);
  }
  return expansion;
}

void add_expansion_words(Library& library) {
  BuiltinClass& type = library.define_class(expanding::class_name);
  type.parent = job_class::dated;

  type.methods.add({
      {"run", expanding::run, {1, Arity::any}},
      {"shell", expanding::shell, {1, Arity::any}},
      {"program", expanding::program, 1},
      {"reject", expanding::reject, {2, 3}},
      {"cannot_run", expanding::cannot_run, {2, 3}},
      {"ignore", expanding::ignore, {2, 3}},
  });
}

}  // namespace pwc::frontend::pbc
