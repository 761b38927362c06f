#include "compiler/frontend/oozie/copy/secrets.h"

#include <algorithm>
#include <string_view>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/submission/secrets.h"

namespace pwc::frontend::oozie::copy {
namespace {

bool is_secret_option(const std::string& word) {
  return word.starts_with("--") && word == last_name(word) && is_secret_name(word);
}

class Withholder {
 public:
  // `prefix` is that of the `conf` function.
  Withholder(const std::set<std::string>& passwords, std::set<std::string>& secrets,
             std::string_view prefix)
      : passwords_(passwords), secrets_(secrets), prefix_(prefix) {}

  // `scope` starts the names of secrets that have none of their own.
  void withhold(ir::Markup& element, std::string scope) {
    for (const auto& [name, value] : element.attributes) {
      scope = element.name == "action" && name == "name" ? value : scope;
    }

    if (element.name == "password" && is_spelt_out(element.text)) {
      element.text = ask_for(scope + ".password");
    } else if (has_secret_value(element)) {
      element.children[1].text = ask_for(element.children[0].text);
    }
    withhold_within(element.text, scope);

    for (std::size_t index = 0; index < element.children.size(); ++index) {
      ir::Markup& child = element.children[index];
      const std::string before = index == 0 ? "" : element.children[index - 1].text;

      if (child.name == "parameters") {
        withhold_defaults(child);
      } else if (is_secret_option(before) && child.name == element.children[index - 1].name &&
                 is_spelt_out(child.text)) {
        child.text = ask_for(scope + "." + before.substr(2));
      } else {
        withhold(child, scope);
      }
    }
    std::erase_if(element.children, [](const ir::Markup& child) {
      return child.name == "parameters" && child.children.empty();
    });
  }

  // A default is not evaluated, so it cannot ask.
  void withhold_defaults(ir::Markup& defaults) {
    std::erase_if(defaults.children, [&](const ir::Markup& setting) {
      if (setting.children.empty()) {
        return false;
      }

      const std::string& name = setting.children[0].text;
      std::string value = setting.children.size() > 1 ? setting.children[1].text : "";
      std::set<std::string> within;
      Withholder(passwords_, within, prefix_).withhold_within(value, name);

      if (has_secret_value(setting) || !within.empty()) {
        secrets_.insert(name);
      }
      return secrets_.contains(name);
    });
  }

 private:
  // As in `;password=x` and `--password x`.
  void withhold_within(std::string& text, const std::string& scope) {
    for (std::size_t sign = 0; (sign = text.find_first_of("= ", sign)) != std::string::npos;
         ++sign) {
      const std::string name(last_name(std::string_view(text).substr(0, sign)));
      if (!(text[sign] == '=' ? is_secret_name(name) : is_secret_option(name))) {
        continue;
      }

      const std::size_t size =
          std::min(text.find_first_of(";& \t\n", sign + 1), text.size()) - sign - 1;
      if (is_spelt_out(text.substr(sign + 1, size))) {
        const std::string call = ask_for(scope + "." + name.substr(name.find_first_not_of('-')));
        text.replace(sign + 1, size, call);
        sign += call.size();
      }
    }

    for (const std::string& name : secrets_) {
      absl::StrReplaceAll({{"${" + name + "}", call_of(name)}}, &text);
    }
  }

  bool has_secret_value(const ir::Markup& element) const {
    if (element.name != "property" || element.children.size() < 2) {
      return false;
    }

    const ir::Markup& value = element.children[1];
    return value.name == "value" && is_spelt_out(value.text) &&
           (is_secret_name(element.children[0].text) || passwords_.contains(value.text));
  }

  std::string call_of(const std::string& name) const {
    return fmt::format("${{{}:conf('{}')}}", prefix_,
                       absl::StrReplaceAll(name, {{"\\", "\\\\"}, {"'", "\\'"}}));
  }

  std::string ask_for(const std::string& name) {
    secrets_.insert(name);
    return call_of(name);
  }

  const std::set<std::string>& passwords_;
  std::set<std::string>& secrets_;
  std::string_view prefix_;
};

}  // namespace

void withhold_secrets(const std::set<std::string>& passwords, ir::OozieApplication& application,
                      std::vector<ir::Markup>& coordinator_parts) {
  for (const auto& [name, value] : application.properties) {
    if (passwords.contains(value)) {
      application.secrets.insert(name);
    }
  }
  for (const std::string& name : application.secrets) {
    application.properties.erase(name);
  }

  Withholder of_workflows(passwords, application.secrets, "wf");
  for (ir::WorkflowFolder::Document& document : application.folder.documents) {
    if (document.root.name == "configuration") {
      of_workflows.withhold_defaults(document.root);
    }
  }

  for (ir::Markup& part : coordinator_parts) {
    Withholder(passwords, application.secrets, "coord").withhold(part, "action");
  }
  for (ir::WorkflowFolder::Document& document : application.folder.documents) {
    if (document.root.name != "configuration") {
      of_workflows.withhold(document.root, "global");
    }
  }
}

bool has_secret_property(const xml::Element& configuration) {
  return std::ranges::any_of(configuration.children, [](const xml::Element& setting) {
    return is_secret_name(setting["name"].text.value) && is_spelt_out(setting["value"].text.value);
  });
}

}  // namespace pwc::frontend::oozie::copy
