#include "compiler/frontend/pbc/recovery/effects.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "compiler/frontend/pbc/recovery/broken_text.h"
#include "compiler/frontend/pbc/recovery/known_values.h"
#include "compiler/frontend/pbc/recovery/name_patterns.h"
#include "compiler/frontend/pbc/ruby/objects.h"
#include "compiler/frontend/pbc/syntax/characters.h"
#include "compiler/frontend/pbc/syntax/children.h"

namespace pwc::frontend::pbc {
namespace {

using syntax::is_among;

// Calls are followed no deeper than this, since a tree may itself be deep.
constexpr std::size_t deepest_call = 4;

bool makes_member(std::string_view word) {
  return is_among(word, {"sh", "job_group", "command_group", "composite_job", "composite_command"});
}

bool runs_other_code(std::string_view word) {
  return is_among(word, {"load_macro", "import_erb_config", "load", "require_relative", "include",
                         "extend", "eval", "instance_eval", "send", "public_send"});
}

bool defines_by_name(std::string_view word) {
  return word.starts_with("attr_") ||
         is_among(word, {"batch_macro", "job_type", "define_method", "alias_method"});
}

bool ends_evaluation(std::string_view word) {
  return is_among(word, {"raise", "fail", "abort", "exit", "throw"});
}

bool changes_receiver(std::string_view method) {
  return (method.ends_with('!') && method != "!") ||
         is_among(method,
                  {"<<", "push", "append", "concat", "unshift", "prepend", "insert", "add", "store",
                   "update", "replace", "pop", "shift", "delete", "delete_if", "keep_if", "clear"});
}

// This is the name of any variable but a local one.
const std::string* name_of_variable(const ast::Node& node) {
  const auto name = []<class Kind>(const Kind& kind) -> const std::string* {
    if constexpr (std::same_as<Kind, ast::InstanceVariable> ||
                  std::same_as<Kind, ast::ClassVariable> || std::same_as<Kind, ast::Global> ||
                  std::same_as<Kind, ast::Constant>) {
      return &kind.name;
    } else {
      return nullptr;
    }
  };
  return std::visit(name, node.kind);
}

class EffectFinder {
 public:
  EffectFinder(const Surroundings& surroundings, Effects& effects)
      : surroundings_(surroundings), effects_(effects), values_(surroundings, effects) {}

  void add_statement(ast::Expr statement) {
    if (const auto* call =
            statement != nullptr ? std::get_if<ast::Call>(&statement->kind) : nullptr) {
      add_unknown_call(*call);
    }
    add(statement);
  }

 private:
  struct Position {
    // Such a jump would end somewhere within the statement.
    bool is_in_loop = false;
    bool is_in_method = false;

    // This word makes the job or group whose block the code is in, if that lies within the
    // statement.
    std::string_view member;
  };

  // A statement that is a call of an unknown word is there for some effect.
  void add_unknown_call(const ast::Call& call) {
    if (call.name != surroundings_.unknown_word) {
      return;
    }

    if (call.receiver != nullptr) {
      add_change(call.arguments.block == nullptr ? call.receiver : nullptr);
    } else if (surroundings_.meant_word.empty()) {
      effects_.settings.emplace(any_setting);
      for (const ast::Expr argument : call.arguments.values) {
        add_listed_text(argument);
      }
    }
  }

  // An unknown word may be a macro that makes its products' names of such a text.
  void add_listed_text(ast::Expr argument) {
    for (const std::string& pattern : values_.patterns_for(argument)) {
      if (pattern.find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string::npos) {
        effects_.jobs.products.insert("*" + pattern + "*");
      }
    }
  }

  void add(ast::Expr node) {
    if (node == nullptr) {
      return;
    }
    if (--surroundings_.steps_left < 0) {
      add_unseen_code();
      effects_.may_jump = true;
      return;
    }

    if (const auto* proc = values_.value_of(*node).value_or(Value()).as<Proc>()) {
      follow({proc->function, proc->frame}, {});
    }
    std::visit([&](const auto& kind) { add(*node, kind); }, node->kind);
  }

  void add_children(const ast::Node& node) {
    ast::for_each_child(
        node, [&](ast::Expr child) { add(child); },
        [&](const ast::Function& function) {
          add_function(function, {true, true, position_.member});
        });
  }

  void add(const ast::Node& node, const auto& /*kind*/) { add_children(node); }

  void add(const ast::Node& /*node*/, const ast::Assign& assignment) {
    add(assignment.value);
    NamePatterns patterns = values_.patterns_for(assignment.value);

    const auto* local = std::get_if<ast::Local>(&assignment.target->kind);
    NamePatterns* known = local != nullptr ? values_.patterns_kept_for(*local) : nullptr;
    if (known != nullptr && known->empty()) {
      *known = std::move(patterns);
    } else {
      add_change(assignment.target);
    }
  }

  void add(const ast::Node& node, const ast::OperatorAssign& assignment) {
    add_change(assignment.target);
    add_children(node);
  }

  void add(const ast::Node& node, const ast::MatchAssign& assignment) {
    for (const ast::MatchAssign::Group& group : assignment.groups) {
      add_change(group.local);
    }
    add_children(node);
  }

  void add(const ast::Node& node, const ast::While& /*loop*/) { add_loop(node); }

  void add(const ast::Node& node, const ast::For& loop) {
    add_change(loop.target);
    add_loop(node);
  }

  void add_loop(const ast::Node& node) {
    const bool was_in_loop = std::exchange(position_.is_in_loop, true);
    add_children(node);
    position_.is_in_loop = was_in_loop;
  }

  void add(const ast::Node& node, const ast::Jump& jump) {
    const bool is_return = jump.kind == ast::Jump::Kind::Return;
    effects_.may_jump |= !(is_return ? position_.is_in_method : position_.is_in_loop);
    add_children(node);
  }

  void add(const ast::Node& node, const ast::Yield& /*yield*/) {
    if (const Proc* block =
            values_.scope.frame != nullptr ? values_.scope.frame->home->block : nullptr) {
      follow({block->function, block->frame}, {});
    }
    add_children(node);
  }

  void add(const ast::Node& node, const ast::Def& definition) {
    effects_.names.insert(definition.name);
    add_children(node);
  }

  void add(const ast::Node& node, const ast::ClassDef& definition) {
    effects_.names.insert(definition.name.name);
    add_children(node);
  }

  void add(const ast::Node& /*node*/, const ast::Alias& alias) {
    effects_.names.insert(alias.new_name);
  }

  void add(const ast::Node& /*node*/, const ast::Call& call) {
    const bool is_slip =
        call.name == surroundings_.unknown_word && !surroundings_.meant_word.empty();
    const std::string_view word = is_slip ? surroundings_.meant_word : call.name;
    const ast::Arguments& arguments = call.arguments;

    add(call.receiver);
    add(arguments.block_value);
    for (const ast::Expr argument : arguments.values) {
      add(argument);
    }

    if (changes_receiver(word)) {
      add_change(call.receiver);
    }
    if (follow_calls_of(word, arguments.values)) {
      std::ranges::for_each(arguments.values, [&](ast::Expr value) { add_change_if_list(value); });
    }

    // A job may also be the receiver, as in `job.produce`.
    add_listing(word, [&] { return values_.patterns_for_all(arguments.values); });
    if (call.receiver == nullptr) {
      add_word(word, arguments.values);
    }

    if (arguments.block != nullptr) {
      add_block(*arguments.block, call.receiver == nullptr ? word : "");
    }
  }

  void add_block(const ast::Function& block, std::string_view word) {
    const bool is_method = defines_by_name(word) || word == "lambda";

    // Any other word may be a job type, whose ids can be anything.
    const bool is_member = !word.empty() && !is_method && !is_among(word, {"loop", "proc"});
    if (is_member && !makes_member(word)) {
      effects_.jobs.ids.emplace("*");
    }
    add_function(block,
                 {true, position_.is_in_method || is_method, is_member ? word : position_.member});
  }

  void add_word(std::string_view word, const std::vector<ast::Expr>& arguments) {
    effects_.may_jump |= ends_evaluation(word) && !position_.is_in_loop;
    if (runs_other_code(word)) {
      add_unseen_code();
    }
    if (defines_by_name(word)) {
      const NamePatterns names = values_.patterns_for_all(arguments);
      effects_.names.insert(names.begin(), names.end());
    }

    const auto* params = word == "param" && arguments.size() == 1
                             ? std::get_if<ast::Hash>(&arguments.front()->kind)
                             : nullptr;
    if (params == nullptr) {
      add_setting(word);
      return;
    }

    for (const ast::Hash::Pair& pair : params->pairs) {
      for (const std::string& name : values_.patterns_for(pair.key)) {
        add_setting(name.find('*') == std::string::npos ? name : any_param);
      }
    }
  }

  void add_setting(std::string_view name) {
    if (position_.member.empty()) {
      effects_.settings.emplace(name);
    }
  }

  void add_listing(std::string_view word, const std::function<NamePatterns()>& patterns) {
    if (word == "produce" || word == "require") {
      for (std::string& name : patterns()) {
        (word == "produce" ? effects_.jobs.products : effects_.jobs.needs).insert(std::move(name));
      }
    } else if (word == "name" && !position_.member.empty()) {
      const std::string_view type = position_.member.substr(0, position_.member.find('_'));
      for (const std::string& name : patterns()) {
        effects_.jobs.ids.insert(std::string(type) + "_" + name + "_*");
      }
    }
  }

  void add(const ast::Node& node, const ast::Broken& /*broken*/) {
    const std::string_view text = surroundings_.files.text(node.location);
    const std::vector<WordInText> words = words_in(text);
    surroundings_.steps_left -= std::ssize(words);

    // No text stands for the rest of a block that is never closed.
    if (text.empty()) {
      add_setting(any_setting);
    }

    const Position outside = position_;
    for (const WordInText& word : words) {
      add_broken_word(word);
      position_.member = makes_member(word.name) ? word.name : position_.member;
      position_.is_in_method |= is_among(word.name, {"def", "batch_macro"});
      position_.is_in_loop |=
          word.name == "do" || !position_.member.empty() || position_.is_in_method;
    }
    position_ = outside;
  }

  void add_broken_word(const WordInText& word) {
    add_listing(word.name, [&] { return word.listed_names(); });
    add_setting(word.name);

    if (word.may_be_changed()) {
      effects_.names.emplace(word.name);
      add_change_by_name(word.name);
      return;
    }

    // The text may hold a heredoc, whose words mean nothing here.
    const bool has_argument =
        word.after.substr(0, 2).find_first_of("('\"") != std::string_view::npos;
    if (runs_other_code(word.name) &&
        (has_argument || word.name.find('_') != std::string_view::npos)) {
      add_unseen_code();
    }
    if (word.starts_line()) {
      effects_.may_jump |=
          word.name == "return"
              ? !position_.is_in_method
              : !position_.is_in_loop && is_among(word.name, {"next", "break", "raise"});
    }
    if (defines_by_name(word.name)) {
      const NamePatterns names = word.listed_names();
      effects_.runs_unseen_code |= word.after.empty();
      effects_.names.insert(names.begin(), names.end());
    }

    follow_calls_of(word.name, {});
  }

  void add_unseen_code() {
    effects_.runs_unseen_code = true;
    effects_.jobs.add(ir::MissingJobs::any());
    add_setting(any_param);
    add_setting(any_setting);
  }

  // Functions.

  void add_function(const ast::Function& function, Position inside,
                    std::vector<NamePatterns> parameters = {}) {
    parameters.resize(function.locals.size());
    values_.scope.functions.push_back(std::move(parameters));
    const Position outside = std::exchange(position_, inside);

    // A parameter's value is not that of the first assignment to it.
    for (std::size_t slot = 0; slot < std::min(function.parameters.size(), function.locals.size());
         ++slot) {
      if (NamePatterns& patterns = values_.scope.functions.back()[slot]; patterns.empty()) {
        patterns = {"*"};
      }
    }
    add(function.body);

    position_ = outside;
    values_.scope.functions.pop_back();
  }

  // The result is false if the project has no method or macro of that name.
  bool follow_calls_of(std::string_view name, std::span<const ast::Expr> arguments) {
    const auto found = surroundings_.callables.find(name);
    if (found == surroundings_.callables.end()) {
      return false;
    }

    for (const auto& [function, callable] : found->second) {
      follow(callable, arguments);
    }
    return true;
  }

  void follow(const Callable& callable, std::span<const ast::Expr> arguments) {
    const ast::Function* function = callable.function;
    if (function == nullptr || std::ranges::count(calls_, function) > 0) {
      return;
    }
    if (calls_.size() == deepest_call) {
      effects_.jobs.add(ir::MissingJobs::any());
      return;
    }

    // A function's first variables are its parameters.
    std::vector<NamePatterns> parameters;
    for (std::size_t index = 0; index < std::min(arguments.size(), function->parameters.size());
         ++index) {
      const ast::Parameter& parameter = function->parameters[index];
      if (parameter.kind > ast::Parameter::Kind::Optional || parameter.name.empty() ||
          std::holds_alternative<ast::Splat>(arguments[index]->kind)) {
        break;
      }
      parameters.push_back(values_.patterns_for(arguments[index]));
    }

    calls_.push_back(function);
    KnownValues::Scope caller = std::exchange(values_.scope, {callable.frame.get()});
    add_function(*function, {true, true, position_.member}, std::move(parameters));
    values_.scope = std::move(caller);
    calls_.pop_back();
  }

  // Variables.

  // The target is assigned to, or is an object that is changed, or a part of one.
  void add_change(ast::Expr target) {
    if (target == nullptr) {
      return;
    }

    if (const auto* local = std::get_if<ast::Local>(&target->kind)) {
      if (NamePatterns* patterns = values_.patterns_kept_for(*local)) {
        *patterns = {"*"};
      } else if (LazyValue* slot = values_.slot_of(*local)) {
        effects_.locals.insert(slot);
      }
    } else if (const std::string* name = name_of_variable(*target)) {
      effects_.names.insert(*name);
    } else if (const auto* part = std::get_if<ast::Call>(&target->kind)) {
      add_change(part->receiver);
    } else if (std::holds_alternative<ast::Targets>(target->kind) ||
               std::holds_alternative<ast::Splat>(target->kind)) {
      ast::for_each_child(
          *target, [&](ast::Expr inner) { add_change(inner); }, [](const ast::Function&) {});
    }
  }

  // A method may be given an empty list or hash to fill.
  void add_change_if_list(ast::Expr argument) {
    const Value value = values_.value_of(*argument).value_or(Value());
    const auto* list = value.as<Array>();
    const auto* hash = value.as<Hash>();

    if ((list != nullptr && list->possible_items().empty()) ||
        (hash != nullptr && hash->entries().empty())) {
      add_change(argument);
    }
  }

  void add_change_by_name(std::string_view name) {
    for (Frame* frame = values_.scope.frame; frame != nullptr; frame = frame->outer.get()) {
      const std::vector<std::string>& locals = frame->function->locals;
      if (const auto found = std::ranges::find(locals, name); found != locals.end()) {
        effects_.locals.insert(&frame->slots[found - locals.begin()]);
        return;
      }
    }
  }

  const Surroundings& surroundings_;
  Effects& effects_;
  KnownValues values_;
  Position position_;

  // These functions are being followed, innermost last.
  std::vector<const ast::Function*> calls_;
};

}  // namespace

void add_effects(ast::Expr statement, const Surroundings& surroundings, Effects& effects) {
  EffectFinder(surroundings, effects).add_statement(statement);
}

ir::MissingJobs jobs_in(ast::Expr body, const source::Files& files) {
  const Callables none;
  std::int64_t steps_left = INT32_MAX;
  Effects effects;

  add_effects(body, {.files = files, .callables = none, .steps_left = steps_left}, effects);
  return std::move(effects.jobs);
}

}  // namespace pwc::frontend::pbc
