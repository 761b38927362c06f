#include "tests/compiler/frontend/pbc/syntax/dump.h"

#include <array>
#include <vector>

#include <fmt/core.h>

namespace pwc::frontend::pbc {
namespace {

using Words = std::vector<std::string>;

std::string joined(const Words& words) {
  std::string text;
  for (const std::string& word : words) {
    if (!word.empty()) {
      text += text.empty() ? word : " " + word;
    }
  }
  return text;
}

std::string form(const Words& words) {
  return "(" + joined(words) + ")";
}

std::string dump_all(const std::vector<ast::Expr>& nodes) {
  Words words;
  for (const ast::Expr node : nodes) {
    words.push_back(dump(node));
  }
  return joined(words);
}

std::string dump_parts(const ast::String& string) {
  std::string text;

  for (const auto& part : string.parts) {
    if (const auto* piece = std::get_if<std::string>(&part)) {
      text += *piece;
    } else if (const auto* code = std::get_if<ast::Expr>(&part)) {
      text += "<" + dump(*code) + ">";
    } else {
      text += fmt::format("<hole {}>", std::get<ast::Hole>(part).index);
    }
  }

  return text;
}

std::string dump_function(const ast::Function& function) {
  constexpr std::array sigils{"", "", "*", "", "**", "&"};
  Words parameters;

  for (const ast::Parameter& parameter : function.parameters) {
    std::string text = sigils.at(static_cast<std::size_t>(parameter.kind));
    if (parameter.kind == ast::Parameter::Kind::Keyword) {
      text += parameter.name + ":";
    }
    if (parameter.target != nullptr) {
      text += dump(parameter.target);
    }
    if (parameter.default_value != nullptr) {
      text += "=" + dump(parameter.default_value);
    }
    parameters.push_back(text);
  }

  const std::string head = parameters.empty() ? "" : "|" + joined(parameters) + "|";
  return "{" + joined({head, dump(function.body)}) + "}";
}

std::string dump_arguments(const ast::Arguments& arguments) {
  return joined({dump_all(arguments.values),
                 arguments.block_value != nullptr ? "&" + dump(arguments.block_value) : "",
                 arguments.block != nullptr ? dump_function(*arguments.block) : ""});
}

std::string show(const ast::Nil& /*node*/) {
  return "nil";
}

std::string show(const ast::Self& /*node*/) {
  return "self";
}

std::string show(const ast::FileName& /*node*/) {
  return "__FILE__";
}

std::string show(const ast::Boolean& node) {
  return node.value ? "true" : "false";
}

std::string show(const ast::Integer& node) {
  return std::to_string(node.value);
}

std::string show(const ast::Float& node) {
  return fmt::format("{}f", node.value);
}

std::string show(const ast::Rational& node) {
  return fmt::format("{}/{}", node.numerator, node.denominator);
}

std::string show(const ast::String& node) {
  return "'" + dump_parts(node) + "'";
}

std::string show(const ast::Symbol& node) {
  return ":" + dump_parts(node.name);
}

std::string show(const ast::Regexp& node) {
  return fmt::format("/{}/{}", dump_parts(node.source), node.options);
}

std::string show(const ast::Array& node) {
  return "[" + dump_all(node.elements) + "]";
}

std::string show(const ast::Hash& node) {
  Words words{node.is_keywords ? "keywords" : "hash"};
  for (const ast::Hash::Pair& pair : node.pairs) {
    words.push_back((pair.key != nullptr ? dump(pair.key) + "=>" : "**") + dump(pair.value));
  }
  return form(words);
}

std::string show(const ast::Range& node) {
  return form({node.excludes_end ? "..." : "..", dump(node.first), dump(node.last)});
}

std::string show(const ast::Splat& node) {
  return "*" + dump(node.operand);
}

std::string show(const ast::Local& node) {
  return fmt::format("{}v{}", std::string(node.depth, '^'), node.slot);
}

std::string show(const ast::InstanceVariable& node) {
  return node.name;
}

std::string show(const ast::ClassVariable& node) {
  return node.name;
}

std::string show(const ast::Global& node) {
  return node.name;
}

std::string show(const ast::Constant& node) {
  if (node.owner != nullptr) {
    return dump(node.owner) + "::" + node.name;
  }
  return node.is_top_level ? "::" + node.name : node.name;
}

std::string show(const ast::Call& node) {
  if (node.is_bare) {
    return node.name;
  }
  if (node.receiver == nullptr) {
    return form({node.name, dump_arguments(node.arguments)});
  }
  return form({(node.skips_nil ? "&." : ".") + node.name, dump(node.receiver),
               dump_arguments(node.arguments)});
}

std::string show(const ast::Super& node) {
  return form({node.is_bare ? "bare-super" : "super", dump_arguments(node.arguments)});
}

std::string show(const ast::Yield& node) {
  return form({"yield", dump_all(node.values)});
}

std::string show(const ast::Lambda& node) {
  return "->" + dump_function(*node.function);
}

std::string show(const ast::Targets& node) {
  return form({"targets", dump_all(node.targets)});
}

std::string show(const ast::Assign& node) {
  return form({"=", dump(node.target), dump(node.value)});
}

std::string show(const ast::OperatorAssign& node) {
  return form({node.operation + "=", dump(node.target), dump(node.value)});
}

std::string show(const ast::MatchAssign& node) {
  Words words{"match", dump(node.match)};
  for (const ast::MatchAssign::Group& group : node.groups) {
    words.push_back(group.name + ":" + dump(group.local));
  }
  return form(words);
}

std::string show(const ast::Sequence& node) {
  return form({"do", dump_all(node.statements)});
}

std::string show(const ast::Logical& node) {
  return form({node.is_and ? "and" : "or", dump(node.left), dump(node.right)});
}

std::string show(const ast::Defined& node) {
  return form({"defined", dump(node.operand)});
}

std::string show(const ast::If& node) {
  return form({"if", dump(node.condition), dump(node.when_true), dump(node.when_false)});
}

std::string show(const ast::Case& node) {
  Words words{"case", dump(node.subject)};
  for (const ast::Case::When& when : node.whens) {
    words.push_back(form({"when", dump_all(when.tests), dump(when.body)}));
  }
  words.push_back(dump(node.otherwise));
  return form(words);
}

std::string show(const ast::While& node) {
  return form({node.is_until ? "until" : "while", node.tests_last ? "last" : "",
               dump(node.condition), dump(node.body)});
}

std::string show(const ast::For& node) {
  return form({"for", dump(node.target), dump(node.collection), dump(node.body)});
}

std::string show(const ast::Begin& node) {
  Words words{"begin", dump(node.body)};

  for (const ast::Begin::Rescue& rescue : node.rescues) {
    const std::string target = rescue.target != nullptr ? "=>" + dump(rescue.target) : "";
    words.push_back(form({"rescue", dump_all(rescue.classes), target, dump(rescue.body)}));
  }
  if (node.otherwise != nullptr) {
    words.push_back(form({"else", dump(node.otherwise)}));
  }
  if (node.ensure != nullptr) {
    words.push_back(form({"ensure", dump(node.ensure)}));
  }

  return form(words);
}

std::string show(const ast::Jump& node) {
  constexpr std::array words{"return", "break", "next", "retry"};
  return form({words.at(static_cast<std::size_t>(node.kind)), dump(node.value)});
}

std::string show(const ast::Def& node) {
  const std::string owner = node.owner != nullptr ? dump(node.owner) + "." : "";
  return form({"def", owner + node.name, dump_function(*node.function)});
}

std::string show(const ast::ClassDef& node) {
  return form({node.is_module ? "module" : "class", show(node.name), dump(node.superclass),
               dump_function(*node.body)});
}

std::string show(const ast::SingletonDef& node) {
  return form({"singleton", dump(node.owner), dump_function(*node.body)});
}

std::string show(const ast::Alias& node) {
  return form({"alias", node.new_name, node.old_name});
}

std::string show(const ast::Broken&) {
  return "(broken)";
}

std::string show(const ast::Refused& node) {
  return form({"refused:", node.message});
}

}  // namespace

std::string dump(ast::Expr node) {
  return node == nullptr ? "_"
                         : std::visit([](const auto& kind) { return show(kind); }, node->kind);
}

}  // namespace pwc::frontend::pbc
