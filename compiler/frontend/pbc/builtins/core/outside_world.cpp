// Compiling runs nothing and reads no clock, so Ruby's ways to reach the world are stood in for or
// refused.

#include "compiler/frontend/pbc/builtins/core/core.h"
#include "compiler/frontend/pbc/ruby/protocols.h"
#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/frontend/pbc/spans/arrays.h"
#include "compiler/secrets/collector.h"

namespace pwc::frontend::pbc {
namespace {
namespace world {

void write(Machine& machine, ir::Text text) {
  machine.will_change(0);
  machine.reserve_bytes(text.literals().size(), text.literals().size() + sizeof(Machine::Printed));
  machine.printed.push_back({machine.place, std::move(text)});
}

Value print(Call& call) {
  for (const Value& value : call.arguments) {
    write(call.machine, to_text(call.machine, value));
  }
  return {};
}

Value puts(Call& call) {
  Machine& machine = call.machine;
  const std::vector<Value> lines =
      spans::flatten(machine, machine.array(call.arguments)).items(machine);

  if (lines.empty()) {
    write(machine, "\n");
  }
  for (const Value& line : lines) {
    ir::Text text = to_text(machine, line);
    const bool has_line_end = text.literal_before(text.holes().size()).ends_with('\n');
    write(machine, text.append_literal(has_line_end ? "" : "\n"));
  }
  return {};
}

Value p(Call& call) {
  for (const Value& value : call.arguments) {
    write(call.machine, inspect(call.machine, value) + "\n");
  }
  return call.size() > 1 ? call.machine.array(call.arguments) : call[0];
}

Value printf(Call& call) {
  const Value text = call.machine.send(call.self, "format", call.arguments);
  write(call.machine, to_text(call.machine, text));
  return {};
}

Value flush(Call& call) {
  return call.self;
}

Value stream(Machine& machine) {
  return machine.make<Instance>(&machine.builtin_class("IO::Console"));
}

// All jobs share the variables of these secrets, as they share the values.
ir::Text without_secrets(const std::string& name, const std::string& value,
                         secrets::Collector& collector) {
  secrets::Finds finds = collector.find_in_property(name, value, {});
  std::erase_if(finds, [](const secrets::Found& found) { return found.is_in_script; });
  secrets::number_namesakes(finds);

  return secrets::replace_finds(value, value, finds, [&](const secrets::Found& found) {
    return collector.leave_out({.name = found.name, .value = std::string(found.value)});
  });
}

Value environment(Machine& machine) {
  Hash& variables = machine.hash();
  for (const auto& [name, value] : machine.session().context.settings.properties) {
    variables.store(
        machine, machine.string(name),
        machine.string(without_secrets(name, value, machine.session().context.secrets)));
  }

  variables.default_proc = machine.native(unset_environment_value);
  variables.is_frozen = true;
  return variables;
}

}  // namespace world
}  // namespace

void add_outside_world(Library& library) {
  constexpr std::string_view runs_nothing = "compiling runs nothing: put it in a job's `commands`";
  constexpr std::string_view reads_nothing =
      "compiling reads only the project's files: use `File.read`, or pass values with "
      "`-D NAME=VALUE` and read `ENV['NAME']`";
  constexpr std::string_view is_repeatable =
      "the same sources must give the same plan: derive the value from `_date_` or a name";

  MethodTable& kernel = library.define_module("Kernel").methods;
  MethodTable& console = library.define_class("IO::Console").methods;

  for (MethodTable* table : {&kernel, &console}) {
    table->add({
        {"puts", world::puts, {0, Arity::any}},
        {"print", world::print, {0, Arity::any}},
        {"printf", world::printf, {1, Arity::any}},
    });
  }
  kernel.add({{"p pp", world::p, {0, Arity::any}}, {"warn", world::puts, {0, Arity::any}}});
  console.add({{"flush sync=", world::flush, {0, 1}}, {"write", world::print, {0, Arity::any}}});

  library.define_class("Patriot::Logger")
      .methods.add({{"debug info warn error fatal", world::puts, 1}});

  kernel.refuse("system exec spawn fork ` syscall sleep trap at_exit", runs_nothing);
  kernel.refuse("gets readline readlines select test putc", reads_nothing);
  kernel.refuse("rand srand", is_repeatable);
  kernel.refuse("autoload gem", "use `require_relative`");
  kernel.refuse("exit exit!", "put the jobs that follow inside an `if`");

  BuiltinClass& object = library.define_class("Object");
  object.constants["ENV"] = world::environment;
  object.constants["STDOUT"] = world::stream;
  object.constants["STDERR"] = world::stream;

  library.refuse("Process Open3 FileUtils Tempfile Signal Timeout Net Socket Mysql2 PG",
                 runs_nothing);
  library.refuse("STDIN ARGV ARGF DATA IniFile Etc Find", reads_nothing);
  library.refuse("Random SecureRandom", is_repeatable);
  library.refuse("Thread Fiber Mutex Queue Monitor Ractor",
                 "jobs that do not require each other run in parallel by themselves");
  library.refuse(
      "BigDecimal Complex ObjectSpace GC StringIO StringScanner "
      "Logger Benchmark OptionParser RUBY_VERSION RUBY_PLATFORM",
      "compute the value in a job's `commands`, or write it out");
}

}  // namespace pwc::frontend::pbc
