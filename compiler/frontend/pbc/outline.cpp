#include "compiler/frontend/pbc/outline.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "compiler/frontend/pbc/dsl/job.h"
#include "compiler/frontend/pbc/dsl/loading.h"
#include "compiler/frontend/pbc/job_types/shipped.h"
#include "compiler/frontend/pbc/standard_library.h"
#include "compiler/frontend/pbc/syntax/parse.h"
#include "compiler/frontend/pbc/syntax/sketch.h"

namespace pwc::frontend::pbc {
namespace {

source::Location place_in(const source::File& file, std::string_view part) {
  const auto begin = static_cast<std::uint32_t>(part.data() - file.text.data());
  return {file.id, begin, begin + static_cast<std::uint32_t>(part.size())};
}

// The nodes of a tree are in a flat list, so no walk has to go deep.
class NameFinder {
 public:
  NameFinder(const source::File& file, const ast::Tree& tree, ir::Outline& outline)
      : file_(file), tree_(tree), outline_(outline) {}

  void find() {
    for (const ast::Function& function : tree_.functions) {
      functions_.push_back(&function);
      for (const ast::Parameter& parameter : function.parameters) {
        note_target(parameter.target, std::nullopt);
      }
    }
    find_outer_functions();

    for (const ast::Node& node : tree_.nodes) {
      if (const auto* assignment = std::get_if<ast::Assign>(&node.kind)) {
        note_target(assignment->target, node.location);
      } else if (const auto* change = std::get_if<ast::OperatorAssign>(&node.kind)) {
        note_target(change->target, node.location);
      } else if (const auto* loop = std::get_if<ast::For>(&node.kind)) {
        note_target(loop->target, std::nullopt);
      }
    }

    for (const ast::Node& node : tree_.nodes) {
      std::visit([&](const auto& kind) { add(node, kind); }, node.kind);
    }
  }

 private:
  using Kind = ir::Name::Kind;

  void note_target(ast::Expr target, std::optional<source::Location> definition) {
    if (target == nullptr) {
      return;
    }

    if (const auto* several = std::get_if<ast::Targets>(&target->kind)) {
      for (const ast::Expr part : several->targets) {
        note_target(part, definition);
      }
    } else if (const auto* splat = std::get_if<ast::Splat>(&target->kind)) {
      note_target(splat->operand, definition);
    } else {
      definitions_[target] = definition.value_or(target->location);
    }
  }

  void find_outer_functions() {
    std::ranges::sort(functions_, {}, [](const ast::Function* function) {
      return std::pair(function->location.begin, ~function->location.end);
    });

    const ast::Function* last = &tree_.top;
    for (const ast::Function* function : functions_) {
      outer_[function] = around(last, function->location);
      last = function;
    }
  }

  // The result is the innermost function that holds the place, from `function` outwards.
  const ast::Function* around(const ast::Function* function, source::Location place) const {
    while (function != &tree_.top && !ir::holds(function->location, place)) {
      function = outer_.at(function);
    }
    return function;
  }

  // The scope is the innermost function that has a variable of that name.
  source::Location scope_of(const std::string& name, source::Location place) const {
    const auto next = std::ranges::upper_bound(
        functions_, place.begin, {}, [](const ast::Function* it) { return it->location.begin; });
    const ast::Function* function =
        around(next == functions_.begin() ? &tree_.top : *(next - 1), place);

    while (function != &tree_.top && std::ranges::count(function->locals, name) == 0) {
      function = outer_.at(function);
    }
    return function == &tree_.top ? place_in(file_, file_.text) : function->location;
  }

  std::string_view text_of(source::Location place) const {
    return place.file == file_.id && place.begin <= place.end && place.end <= file_.text.size()
               ? std::string_view(file_.text).substr(place.begin, place.end - place.begin)
               : std::string_view();
  }

  // The name is looked for within the place, after `skipped` bytes.
  void add_name(Kind kind, const std::string& name, source::Location place,
                source::Location definition, std::size_t skipped = 0) {
    const std::string_view text = text_of(place);

    if (const std::size_t at = text.find(name, skipped); at != std::string_view::npos) {
      outline_.names.push_back(
          {kind, name, place_in(file_, text.substr(at, name.size())), definition});
    }
  }

  void add_variable(const ast::Node& node, const std::string& name) {
    const auto definition = definitions_.find(&node);
    add_name(Kind::Variable, name, node.location,
             definition != definitions_.end() ? definition->second : source::Location());
  }

  // A parameter's place may take in its `*` or `:`.
  void add(const ast::Node& node, const ast::Local&) {
    const std::string_view text = text_of(node.location);
    const auto* begin = std::ranges::find_if(text, is_identifier_byte);
    const std::string name(begin, std::find_if_not(begin, text.end(), is_identifier_byte));

    if (!name.empty()) {
      add_variable(node, name);
      outline_.names.back().scope = scope_of(name, node.location);
    }
  }

  void add(const ast::Node& node, const ast::InstanceVariable& it) { add_variable(node, it.name); }

  void add(const ast::Node& node, const ast::ClassVariable& it) { add_variable(node, it.name); }

  void add(const ast::Node& node, const ast::Global& it) { add_variable(node, it.name); }

  void add(const ast::Node& node, const ast::Constant& it) { add_variable(node, it.name); }

  void add(const ast::Node& node, const ast::Def& definition) {
    add_name(Kind::Function, definition.name, node.location, node.location,
             std::string_view("def").size());
  }

  void add(const ast::Node& node, const ast::ClassDef& definition) {
    add_name(Kind::Variable, definition.name.name, node.location, node.location);
  }

  void add(const ast::Node& node, const ast::Call& call) {
    if (!is_identifier_byte(call.name.front())) {
      return;
    }
    add_name(Kind::Function, call.name, call.name_location, {});

    const std::vector<ast::Expr>& arguments = call.arguments.values;
    if (takes_products(call.name)) {
      outline_.lists.push_back(node.location);
    } else if (call.name == "batch_macro" && arguments.size() == 1) {
      add_macro(*arguments.front(), node.location);
    }
  }

  void add_macro(const ast::Node& argument, source::Location definition) {
    const auto* symbol = std::get_if<ast::Symbol>(&argument.kind);
    const auto* string =
        symbol != nullptr ? &symbol->name : std::get_if<ast::String>(&argument.kind);

    if (string != nullptr && string->parts.size() == 1) {
      if (const auto* name = std::get_if<std::string>(&string->parts.front())) {
        add_name(Kind::Function, *name, argument.location, definition);
      }
    }
  }

  void add(const ast::Node&, const auto&) {}

  const source::File& file_;
  const ast::Tree& tree_;
  ir::Outline& outline_;

  std::map<ast::Expr, source::Location> definitions_;

  // The functions are in the order of the text, and each has the one that it is written in.
  std::vector<const ast::Function*> functions_;
  std::map<const ast::Function*, const ast::Function*> outer_;
};

void add_methods(const MethodTable& methods, std::string_view detail,
                 std::vector<ir::Word>& words) {
  for (const std::string_view name : methods.names()) {
    const bool is_for_users =
        is_identifier_byte(name.front()) && !name.starts_with("__") && name != "method_missing";

    if (is_for_users && methods.find(name)->refusal.empty()) {
      words.push_back({ir::Name::Kind::Function, std::string(name), std::string(detail)});
    }
  }
}

// Of a receiver, only the name of a class says what it is.
std::vector<ir::Word> methods_after(std::string_view receiver) {
  const Library& library = standard_library();
  std::vector<ir::Word> words;

  if (const BuiltinClass* named = library.find(receiver)) {
    add_methods(named->class_methods, receiver, words);
    return words;
  }

  for (const char* name : {"String", "Array", "Hash", "Enumerable", "Date", "Time", "Integer"}) {
    add_methods(library.find(name)->methods, name, words);
  }
  return words;
}

std::vector<ir::Word> words_without_receiver(const Sketch& whole) {
  const Library& library = standard_library();
  std::vector<ir::Word> words;

  for (const std::string_view name : whole.variables) {
    words.push_back({ir::Name::Kind::Variable, std::string(name)});
  }
  for (const std::string_view name : whole.functions) {
    words.push_back({ir::Name::Kind::Function, std::string(name)});
  }

  for (const std::string_view name :
       {job_class::dated, job_class::base, job_class::group, job_class::sh}) {
    add_methods(library.find(name)->methods, "a word of PBC", words);
  }
  add_methods(library.find("DateUtil")->methods, "a date helper of PBC", words);
  add_methods(library.find("Kernel")->methods, "Kernel", words);

  for (const ShippedJobType& type : shipped_job_types()) {
    words.push_back({ir::Name::Kind::Function, std::string(type.word), "a job type"});
  }
  return words;
}

std::string_view name_at_end(std::string_view text) {
  return text.substr(text.rend() -
                     std::find_if_not(text.rbegin(), text.rend(), is_identifier_byte));
}

}  // namespace

ir::Outline outline_of(const source::File& file) {
  const Sketch sketched = sketch(file.text);
  ir::Outline outline;

  for (const std::string_view literal : sketched.literals) {
    outline.literals.push_back(place_in(file, literal));
  }
  for (const auto& [text, call] : sketched.strings) {
    const source::Location place = place_in(file, text);
    outline.verbatim.push_back({file.id, place.begin - 1, place.end + 1});

    // An unclosed string takes in the lines after it.
    if ((call == "produce" || takes_ruby_file(call)) && text.find('\n') == std::string_view::npos) {
      outline.names.push_back(
          {call == "produce" ? ir::Name::Kind::Product : ir::Name::Kind::Include, std::string(text),
           place});
    }
  }

  const Parsed parsed = parse(code_of(file.text, file.id), AfterMistake::GoOn);
  if (const auto* tree = std::get_if<std::unique_ptr<ast::Tree>>(&parsed)) {
    NameFinder(file, **tree, outline).find();
  }
  return outline;
}

ir::Expectation expectation_at(const source::File& file, std::uint32_t offset) {
  const std::string_view before = std::string_view(file.text).substr(0, offset);
  const Sketch sketched = sketch(before);
  const bool lists_products = takes_products(sketched.open_call);

  if (sketched.end == Sketch::End::String && lists_products) {
    return {place_in(file, sketched.open_string), {ir::Name::Kind::Product}};
  }
  if (sketched.end != Sketch::End::Code) {
    return {};
  }

  const std::string_view typed = name_at_end(before);
  const std::string_view earlier = before.substr(0, before.size() - typed.size());
  ir::Expectation expected{place_in(file, typed), {ir::Name::Kind::Function}};

  if (earlier.ends_with('.') && !earlier.ends_with("..")) {
    expected.words = methods_after(name_at_end(earlier.substr(0, earlier.size() - 1)));
    return expected;
  }

  expected.kinds.push_back(ir::Name::Kind::Variable);
  expected.words = words_without_receiver(sketch(file.text));
  if (lists_products && sketched.is_in_array) {
    expected.kinds.push_back(ir::Name::Kind::Product);
    expected.needs_quotes = true;
  }
  return expected;
}

}  // namespace pwc::frontend::pbc
