#include "compiler/frontend/oozie/copy/secrets.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/ir/rules.h"
#include "compiler/ir/without_holes.h"
#include "compiler/secrets/actions.h"
#include "compiler/secrets/commands.h"
#include "compiler/secrets/files.h"

namespace pwc::frontend::oozie::copy {
namespace {

// An expression may hold quotes and blanks, which must not divide the text.
std::string with_expressions_unknown(std::string text) {
  for (std::size_t begin = 0; (begin = text.find("${", begin)) != std::string::npos;) {
    const std::size_t size = std::min(text.find('}', begin), text.size() - 1) + 1 - begin;
    text.replace(begin, size, size, secrets::unknown_byte);
  }
  return text;
}

bool is_property(const ir::Markup& element) {
  return element.name == "property" && element.children.size() > 1 &&
         element.children[1].name == "value";
}

std::string name_attribute(const ir::Markup& element) {
  const auto found =
      std::ranges::find(element.attributes, "name", &std::pair<std::string, std::string>::first);
  return found == element.attributes.end() ? "" : found->second;
}

// Jobs that share a file share the secrets that are written in it.
std::string identity_of(const ir::Markup& element) {
  return fmt::format("{}:{}", support::index_of(element.location.file), element.location.begin);
}

std::string conf_call(std::string_view prefix, const std::string& name) {
  return fmt::format("${{{}:conf('{}')}}", prefix,
                     absl::StrReplaceAll(name, {{"\\", "\\\\"}, {"'", "\\'"}}));
}

void refuse_export(const Context& context, source::Location place) {
  context.diagnostics
      .report(diagnostics::rules::unsupported_by_target, place,
              "the Oozie export cannot take the secret out of this text")
      .help("put the whole secret in a property of its own");
}

bool is_in_finds(const std::string& value, const secrets::Finds& finds) {
  return std::ranges::any_of(finds, [&](const secrets::Found& found) {
    return found.value.find(value) != std::string_view::npos;
  });
}

class SecretRemover {
 public:
  SecretRemover(const Context& context, std::map<std::string, std::string>& secrets)
      : context_(context), collector_(context.secrets), secrets_(secrets) {}

  // `prefix` is that of the `conf` function. The result names the properties that the document now
  // asks for.
  std::set<std::string> withhold_document(ir::Markup& root, std::string_view prefix,
                                          const std::string& scope) {
    prefix_ = prefix;
    if (root.name == "configuration" && prefix == "wf") {
      withhold_defaults(root);
    } else {
      withhold(root, scope);
    }
    return std::exchange(asked_for_, {});
  }

 private:
  // `scope` starts the names of secrets that have none of their own.
  void withhold(ir::Markup& element, std::string scope) {
    scope = element.name == "action" ? name_attribute(element) : scope;

    if (is_property(element)) {
      const std::string searched = with_expressions_unknown(element.children[1].text);
      const secrets::Finds finds =
          with_recorded(find_in_property(element, searched), element.children[1], searched);
      const bool is_whole = !finds.empty() && finds.front().name == element.children[0].text;
      replace(element.children[1].text, element.children[1], searched, finds,
              is_whole ? "" : scope + ".");
      return;
    }

    withhold_in_leaves(element, scope);
    for (ir::Markup& child : element.children) {
      withhold_in_attributes(child, scope);

      if (child.name == "parameters") {
        withhold_defaults(child);
      } else if (!child.children.empty()) {
        withhold(child, scope);
      }
    }
    std::erase_if(element.children, [](const ir::Markup& child) {
      return child.name == "parameters" && child.children.empty();
    });
  }

  void withhold_in_leaves(ir::Markup& parent, const std::string& scope) {
    std::vector<std::string> searched;
    std::vector<secrets::ActionElement> elements;

    searched.reserve(parent.children.size());
    for (const ir::Markup& child : parent.children) {
      elements.push_back({child.name, searched.emplace_back(with_expressions_unknown(child.text))});
    }

    const secrets::Finds finds = secrets::find_in_action(collector_.names, parent.name, elements);
    auto next = finds.begin();

    for (std::size_t index = 0; index < searched.size(); ++index) {
      const auto first = next;
      while (next != finds.end() && secrets::lies_in(*next, searched[index])) {
        ++next;
      }
      replace(parent.children[index].text, parent.children[index], searched[index],
              with_recorded({first, next}, parent.children[index], searched[index]), scope + ".");
    }
  }

  // Some secrets show only in the evaluated text, as where a variable names the option.
  secrets::Finds with_recorded(secrets::Finds finds, const ir::Markup& element,
                               std::string_view searched) const {
    for (const std::string& value : collector_.left_out_at(element.location)) {
      if (is_in_finds(value, finds)) {
        continue;
      }

      const std::size_t begin = searched.find(value);
      if (begin == searched.npos || begin != searched.rfind(value)) {
        refuse_export(context_, element.location);
      } else {
        finds.push_back({"secret", searched.substr(begin, value.size())});
      }
    }
    return secrets::in_order(std::move(finds));
  }

  void withhold_in_attributes(ir::Markup& element, const std::string& scope) {
    for (auto& [name, value] : element.attributes) {
      const std::string searched = with_expressions_unknown(value);
      replace(value, element, searched, secrets::find_in_setting(collector_.names, name, searched),
              scope + ".");
    }
  }

  // A default is not evaluated, so it cannot ask for a secret.
  void withhold_defaults(ir::Markup& defaults) {
    std::erase_if(defaults.children, [&](const ir::Markup& setting) {
      if (setting.children.empty()) {
        return false;
      }

      const std::string& name = setting.children[0].text;
      if (is_property(setting) &&
          (!collector_.left_out_at(setting.children[1].location).empty() ||
           !find_in_property(setting, with_expressions_unknown(setting.children[1].text))
                .empty())) {
        secrets_.emplace(name, identity_of(setting.children[1]));
        asked_for_.insert(name);
      }
      return secrets_.contains(name);
    });
  }

  secrets::Finds find_in_property(const ir::Markup& property, std::string_view value) const {
    return collector_.find_in_property(property.children[0].text, value,
                                       property.children[1].location);
  }

  void replace(std::string& text, const ir::Markup& element, std::string_view searched,
               const secrets::Finds& finds, const std::string& scope) {
    std::string result;
    std::size_t position = 0;

    for (const secrets::Found& found : finds) {
      if (!found.is_in_script) {
        const auto begin = static_cast<std::size_t>(found.value.data() - searched.data());
        result += text.substr(position, begin - position) +
                  ask_for(scope, found, identity_of(element), text.substr(begin));
        position = begin + found.value.size();
      }
    }
    text = result + text.substr(position);

    for (const auto& [name, identity] : secrets_) {
      absl::StrReplaceAll({{"${" + name + "}", conf_call(prefix_, name)}}, &text);
    }
  }

  // Two places never share a property, since they may hold the same dummy. `rest` is the text from
  // the secret on, which tells those of one element apart.
  std::string ask_for(const std::string& scope, const secrets::Found& found,
                      const std::string& identity, const std::string& rest) {
    const std::string wanted = scope + found.name.substr(found.name.rfind(' ') + 1);
    const auto [entry, is_new] = names_.try_emplace({wanted, identity, rest}, wanted);

    for (int number = 2; is_new && !secrets_.emplace(entry->second, identity).second; ++number) {
      entry->second = fmt::format("{}.{}", wanted, number);
    }
    asked_for_.insert(entry->second);
    return conf_call(prefix_, entry->second);
  }

  const Context& context_;
  const secrets::Collector& collector_;
  std::map<std::string, std::string>& secrets_;
  std::string_view prefix_;
  std::set<std::string> asked_for_;

  // The key is the name that was wanted and the place.
  std::map<std::tuple<std::string, std::string, std::string>, std::string> names_;
};

// A sub-workflow has the job's properties only as far as its caller hands them on.
void pass_to_sub_workflow(ir::Markup& call, const std::set<std::string>& names) {
  const auto find_child = [&](const char* name) {
    return std::ranges::find(call.children, name, &ir::Markup::name);
  };
  if (names.empty() || find_child("propagate-configuration") != call.children.end()) {
    return;
  }

  if (find_child("configuration") == call.children.end()) {
    call.children.push_back({.name = "configuration"});
  }
  std::vector<ir::Markup>& properties = find_child("configuration")->children;

  for (const std::string& name : names) {
    const bool is_given = std::ranges::any_of(properties, [&](const ir::Markup& property) {
      return is_property(property) && property.children[0].text == name;
    });
    if (!is_given) {
      properties.push_back(
          {.name = "property", .children = {{"name", name}, {"value", conf_call("wf", name)}}});
    }
  }
}

std::string folder_of(const ir::WorkflowFolder::Document& document) {
  return document.path.substr(0, document.path.rfind('/') + 1);
}

}  // namespace

void withhold_secrets(const Context& context, ir::OozieApplication& application,
                      std::vector<ir::Markup>& coordinator_parts) {
  SecretRemover remover(context, application.secrets);
  std::vector<ir::WorkflowFolder::Document>& documents = application.folder.documents;

  // Each folder maps to what its workflow, and all that this calls, ask for.
  std::map<std::string, std::set<std::string>> asked_for;
  const auto withhold = [&](bool are_defaults) {
    for (ir::WorkflowFolder::Document& document : documents) {
      if ((document.root.name == "configuration") == are_defaults) {
        asked_for[folder_of(document)].merge(
            remover.withhold_document(document.root, "wf", "global"));
      }
    }
  };

  withhold(true);
  for (ir::Markup& part : coordinator_parts) {
    remover.withhold_document(part, "coord", "action");
  }
  withhold(false);

  // A workflow comes before those that it calls.
  for (auto document = documents.rbegin(); document != documents.rend(); ++document) {
    for (ir::Markup& node : document->root.children) {
      if (!node.children.empty() && node.children.front().name == "sub-workflow") {
        const std::set<std::string> names =
            asked_for[fmt::format("{}sub-{}/", folder_of(*document), name_attribute(node))];
        pass_to_sub_workflow(node.children.front(), names);
        asked_for[folder_of(*document)].insert(names.begin(), names.end());
      }
    }
  }

  for (const auto& [name, identity] : application.secrets) {
    application.properties.erase(name);
  }
}

void refuse_hidden_in_attributes(const Context& context, const xml::Element& element) {
  for (const xml::Attribute& attribute : element.attributes) {
    for (const std::string& value : context.secrets.left_out_at(attribute.text.location)) {
      const std::string searched = with_expressions_unknown(attribute.text.value);
      if (!is_in_finds(value,
                       secrets::find_in_setting(context.secrets.names, attribute.name, searched))) {
        refuse_export(context, attribute.text.location);
      }
    }
  }
}

std::optional<std::string> bytes_to_copy(const secrets::Names& names,
                                         const std::filesystem::path& file,
                                         const std::string& bytes) {
  const secrets::Format format = secrets::format_of(names, file, bytes);
  secrets::Finds finds = secrets::find_in_file(names, format, bytes);
  std::erase_if(finds, [](const secrets::Found& found) {
    return found.is_in_script && !found.is_in_comment;
  });

  if (format == secrets::Format::Keys ||
      !std::ranges::all_of(finds, &secrets::Found::is_in_comment)) {
    return std::nullopt;
  }

  const auto blank = [](const secrets::Found&) { return ir::Text(); };
  return ir::without_holes(secrets::replace_finds(bytes, bytes, finds, blank));
}

}  // namespace pwc::frontend::oozie::copy
