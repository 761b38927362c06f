// Files share code through macros, macro files and ERB templates.

#include <algorithm>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include "compiler/frontend/pbc/dsl/loading.h"
#include "compiler/frontend/pbc/dsl/script.h"
#include "compiler/frontend/pbc/dsl/words.h"
#include "compiler/frontend/pbc/interpreter/run.h"
#include "compiler/frontend/pbc/recovery/recovery.h"
#include "compiler/frontend/pbc/ruby/definitions.h"
#include "compiler/frontend/pbc/ruby/errors.h"
#include "compiler/frontend/pbc/ruby/expression_map.h"
#include "compiler/frontend/pbc/ruby/procs.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/rules/rules.h"
#include "compiler/frontend/pbc/syntax/erb.h"

namespace pwc::frontend::pbc {
namespace {
namespace macros {

diagnostics::Diagnostic defined_twice(Machine& machine, const std::string& name) {
  return machine.finding(diagnostics::rules::invalid_job, machine.place,
                         fmt::format("the macro `{}` is defined twice", name));
}

void check_is_new(Machine& machine, Job& job, const std::string& name) {
  if (!machine.responds_to(job, name)) {
    return;
  }

  const Proc* earlier = machine.find_method(job, name)->body;
  if (earlier == nullptr || earlier->function == nullptr) {
    machine.fail(diagnostics::rules::invalid_job,
                 fmt::format("a macro cannot be called `{}`, which is a word already", name));
  }

  throw Fatal{defined_twice(machine, name).note(earlier->function->location, "first defined here")};
}

// A file that is loaded twice is one mistake, however many macros it has.
bool is_loaded_again(Machine& machine, Job& job, const std::string& name, const Proc& body) {
  const Proc* earlier = machine.find_method(job, name).value_or(Method()).body;
  if (earlier == nullptr || earlier->function == nullptr || earlier->function != body.function) {
    return false;
  }

  if (!std::exchange(job.has_repeated_macros, true)) {
    report_and_go_on(
        machine,
        defined_twice(machine, name)
            .help(
                "this line runs a second time: macros are inherited, so define or load them once"));
  }
  return true;
}

Value define(Call& call) {
  Machine& machine = call.machine;
  Job& job = changed_job(call);

  const std::string name = call.word(0);
  Proc& body = expect_block(call);
  if (is_loaded_again(machine, job, name, body)) {
    return machine.symbol(name);
  }
  check_is_new(machine, job, name);

  // Jobs that were made before now keep the module as it is.
  if (job.macros == nullptr || job.shares_macros) {
    Class& own = machine.make_class(nullptr);
    std::vector<Class*>& includes = machine.singleton_of(job).includes;

    if (job.macros != nullptr) {
      machine.reserve_elements(0, 4 * job.macros->methods.size());
      own.methods = job.macros->methods;
      std::erase(includes, job.macros);
    }
    includes.insert(includes.begin(), &own);
    job.macros = &own;
    job.shares_macros = false;
  }

  machine.define_method(*job.macros, name, body);
  if (machine.recovery != nullptr) {
    machine.recovery->note_definition(name, body);
  }
  return machine.symbol(name);
}

Value load(Call& call) {
  Job& job = changed_job(call);
  const std::string path = call.string(0);

  const CallerNote note(call.machine, "in the file that is loaded here");
  return run_file_in(call.machine, job, load_named_file(call.machine, path), job.script.nesting);
}

// Templates.

source::Location template_location(const Call& call, std::size_t first_argument) {
  const Script& script = call.receiver<Job>().script;
  if (script.renderings.empty()) {
    call.machine.refuse("no template is being rendered");
  }
  call.machine.will_change(0);

  const source::FileId file = script.renderings.back().file;
  const std::int64_t size = std::ssize(call.machine.session().context.files[file].text);
  const std::int64_t begin = std::clamp<std::int64_t>(call.integer(first_argument), 0, size);
  const std::int64_t end = std::clamp(call.integer(first_argument + 1), begin, size);
  return {file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

Value write_text(Call& call) {
  const source::Location location = template_location(call, 0);
  const std::string_view text = call.machine.session().context.files.text(location);

  call.machine.reserve_bytes(text.size(), text.size() + sizeof(String));
  call.receiver<Job>().script.renderings.back().output.copy(std::string(text), location);
  return {};
}

Value write_value(Call& call) {
  ir::Text text = to_text(call.machine, call[0]);
  const source::Location location = template_location(call, 1);

  call.machine.reserve_bytes(text.literals().size(), text.literals().size() + sizeof(String));
  call.receiver<Job>().script.renderings.back().output.insert(std::move(text), location);
  return {};
}

const ast::Tree& parse_template(Machine& machine, source::FileId file,
                                std::vector<std::string> locals) {
  auto translated = translate_erb(machine.session().context.files[file].text, file);
  if (const auto* mistake = std::get_if<diagnostics::Diagnostic>(&translated)) {
    fail_to_parse(machine, *mistake);
  }

  Code& code = std::get<Code>(translated);
  code.locals = std::move(locals);

  return accept_tree(machine, parse_once(machine, code));
}

GeneratedCode render(Machine& machine, Job& job, source::FileId file, const Hash& variables) {
  // Patriot writes each value out and reads it back, so the template gets copies.
  const ExpressionMap same{[](ir::Number number) { return number; },
                           [](const ir::Text& text) { return text; }};

  std::vector<std::string> names;
  std::vector<Value> values;
  for (const auto& [key, value] : std::vector(variables.entries())) {
    const std::string name = expect_word(machine, key);
    const std::size_t slot = std::ranges::find(names, name) - names.begin();

    names.resize(std::max(names.size(), slot + 1), name);
    values.resize(names.size());
    values[slot] = map_expressions(machine, value, same);
  }

  const ast::Tree& tree = parse_template(machine, file, names);
  const std::shared_ptr<Frame> frame = make_frame(machine, tree.top, job, job.script.nesting);
  std::ranges::copy(values, frame->slots.begin());

  std::deque<Script::Rendering>& renderings = job.script.renderings;
  renderings.push_back({file});
  const absl::Cleanup finish = [&] { renderings.pop_back(); };

  const Recovery::ValueUse whole_output(machine, true);
  run_frame(machine, *frame);
  return std::move(renderings.back().output);
}

Value import_template(Call& call) {
  Machine& machine = call.machine;
  Job& job = changed_job(call);
  const std::string path = call.string(0);
  const Hash& variables = call.hash(1);

  const CallerNote note(machine, "in the template that is imported here");
  GeneratedCode output = render(machine, job, load_named_file(machine, path), variables);

  output.parse_as_file(machine);
  return run_frame(machine, *output.make_frame(machine, job, job.script.nesting));
}

}  // namespace macros
}  // namespace

void add_macro_words(Library& library) {
  library.define_class(job_class::base)
      .methods.add({
          {"batch_macro", macros::define, 1},
          {"load_macro", macros::load, 1},
          {"import_erb_config", macros::import_template, 2},
          {"__erb_text", macros::write_text, 2},
          {"__erb_value", macros::write_value, 3},
      });
}

}  // namespace pwc::frontend::pbc
