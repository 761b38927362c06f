#include "compiler/frontend/oozie/workflow/step.h"

#include <algorithm>
#include <utility>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "compiler/frontend/oozie/workflow/lints.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie::workflow {
namespace {

std::string launcher_path_of(const xml::Element& setting) {
  return fmt::format("{}{}{}", configuration_prefix, launcher_prefix,
                     setting.name == "java-opts" ? "javaopts" : setting.name);
}

class PartCollector {
 public:
  PartCollector(const Identity& identity, ApplicationReader& reader)
      : identity_(identity), reader_(reader) {
    reader.names_part = [graph = identity.graph](std::string_view function,
                                                 const std::string& name) {
      return graph != nullptr && asks_about_node(function) && graph->find(name) != nullptr;
    };
  }

  void add_contents(const xml::Element& element, const std::string& prefix = "") {
    for (const xml::Attribute& attribute : element.attributes) {
      add(prefix + attribute.name, attribute.text);
    }
    for (const xml::Element& child : element.children) {
      add_element(child, prefix);
    }
  }

  void add_element(const xml::Element& element, const std::string& prefix = "") {
    if (element.name == "property") {
      const EvaluatedText name = evaluate(element["name"].text);
      add(prefix + name.word(), element["value"].text);
    } else if (element.name == "launcher") {
      for (const xml::Element& setting : element.children) {
        add(launcher_path_of(setting), setting.text);
      }
    } else if (element.children.empty() && (element.attributes.empty() || element.name == "case")) {
      add(prefix + element.name, element.text);
    } else {
      add_contents(element, prefix + element.name + "/");
    }
  }

  void add(std::string path, const xml::Text& text) {
    reader_.budget().spend(cost::value + cost::of_bytes(path.size()));
    parts.push_back({std::move(path), evaluate(text), &text});
  }

  // An element that is left empty sets nothing.
  bool has(std::string_view path) const {
    reader_.budget().spend(cost::of_search(parts.size()));
    return std::ranges::any_of(
        parts, [&](const Part& part) { return part.path == path && !part.source->value.empty(); });
  }

  bool has_job_xml(const xml::Text& path) const {
    reader_.budget().spend(cost::of_search(parts.size()));
    return std::ranges::any_of(parts, [&](const Part& part) {
      return part.path == "job-xml" && part.source->value == path.value;
    });
  }

  EvaluatedText evaluate(const xml::Text& text) {
    return reader_.evaluate(text, el::Phase::Workflow, [this](const el::Call& call) {
      return call_workflow_function(call, identity_, reader_);
    });
  }

  std::vector<Part> parts;
  std::vector<const xml::Element*> credentials;

 private:
  const Identity& identity_;
  ApplicationReader& reader_;
};

// What the action says itself wins, and what it overrides is never evaluated.
void add_global(PartCollector& collector, const xml::Element& global, const xml::Element& work) {
  if (work.name == "email" || work.name == "ssh") {
    return;
  }

  const bool has_manager =
      work.name == "fs" || collector.has("job-tracker") || collector.has("resource-manager");
  const std::ptrdiff_t own_count = std::ssize(collector.parts);

  for (const xml::Element& element : global.children) {
    if (element.name == "configuration") {
      for (const xml::Element& property : element.children) {
        if (!collector.has(std::string(configuration_prefix) + property["name"].text.value)) {
          collector.add_element(property, std::string(configuration_prefix));
        }
      }
    } else if (element.name == "launcher") {
      for (const xml::Element& setting : element.children) {
        if (!collector.has(launcher_path_of(setting))) {
          collector.add(launcher_path_of(setting), setting.text);
        }
      }
    } else if (element.name == "job-xml") {
      if (!collector.has_job_xml(element.text)) {
        collector.add_element(element);
      }
    } else if (element.name == "name-node" ? !collector.has(element.name) : !has_manager) {
      collector.add_element(element);
    }
  }

  std::rotate(collector.parts.begin(), collector.parts.begin() + own_count, collector.parts.end());
}

void add_credentials(PartCollector& collector, const xml::Element& workflow,
                     const EvaluatedText& wanted) {
  const std::vector<std::string> names = absl::StrSplit(wanted.word(), ',');

  for (const xml::Element& credential : workflow["credentials"].children) {
    if (std::ranges::any_of(names, [&](const std::string& name) {
          return is_named(credential, support::trimmed(name));
        })) {
      collector.credentials.push_back(&credential);
      for (const xml::Element& property : credential.children) {
        collector.add_element(property, prefix_of(credential));
      }
    }
  }
}

void add_action(PartCollector& collector, const xml::Element& action, const xml::Element& workflow,
                const Globals& globals) {
  const xml::Element& work = action.children.front();
  collector.add_contents(work);
  for (const xml::Element* global : globals) {
    add_global(collector, *global, work);
  }

  // Oozie evaluates an action's whole XML.
  for (const xml::Element& property : work["configuration"].children) {
    collector.evaluate(property["description"].text);
  }

  for (const xml::Attribute& attribute : action.attributes) {
    if (attribute.name != "name") {
      collector.add(attribute.name, attribute.text);
    }
    if (attribute.name == "cred") {
      add_credentials(collector, workflow, EvaluatedText(collector.parts.back().evaluated));
    }
  }
  collector.add_contents(action["info"], "sla/");
}

// The first case that holds is taken, so none after one that always holds.
std::vector<std::size_t> possible_branches(const Step& decision) {
  std::vector<std::size_t> next;
  const std::vector<const EvaluatedText*> cases = decision.all("case");

  for (std::size_t index = 0; index < cases.size(); ++index) {
    const bool is_settled = cases[index]->value.is_constant();
    const bool holds = is_settled && cases[index]->word() == "true";

    if (holds || !is_settled) {
      next.push_back(decision.node->transitions[index].target);
    }
    if (holds) {
      return next;
    }
  }

  next.push_back(decision.node->transitions.back().target);
  return next;
}

}  // namespace

std::string prefix_of(const xml::Element& credential) {
  return "credentials/" + credential.attribute("name").value + "/";
}

bool is_named(const xml::Element& credential, std::string_view name) {
  return absl::EqualsIgnoreCase(credential.attribute("name").value, std::string(name));
}

std::vector<const EvaluatedText*> Step::all(std::string_view path) const {
  std::vector<const EvaluatedText*> found;
  for (const Part& part : parts) {
    if (part.path == path) {
      found.push_back(&part.evaluated);
    }
  }
  return found;
}

const EvaluatedText* Step::value_of(const xml::Text& text) const {
  const auto part = std::ranges::find(parts, &text, &Part::source);
  return part == parts.end() ? nullptr : &part->evaluated;
}

Step evaluate_step(const Node& node, const xml::Element& workflow, const Globals& globals,
                   const Identity& identity, Submission& submission,
                   const Configuration& configuration) {
  submission.loader.budget.spend(cost::record + cost::operation * node.transitions.size());

  ApplicationReader reader(submission, configuration);
  PartCollector collector(identity, reader);
  Step step{&node, node.element};

  if (node.kind == Node::Kind::Action) {
    step.work = &node.element->children.front();
    add_action(collector, *node.element, workflow, globals);
  } else if (node.kind == Node::Kind::Kill) {
    collector.add_element((*node.element)["message"]);
  }
  for (const xml::Element* branch : (*node.element)["switch"].all("case")) {
    collector.add_element(*branch);
  }

  step.parts = std::move(collector.parts);
  step.credentials = std::move(collector.credentials);
  step.missing = std::move(reader.missing);
  step.obstacle = std::move(reader.obstacle);

  for (const Part& part : step.parts) {
    // A sub-workflow opens no file, and may yet fill in what it is given.
    if (step.work->name == "sub-workflow") {
      break;
    }

    if (part.path == "script" || part.path == "file" || part.path == "job-xml") {
      check_missing_script(part.evaluated, submission.loader.folder_of(workflow.location), reader);
    }
    check_unfilled_property(part.evaluated, reader);
  }

  if (node.kind == Node::Kind::Decision) {
    step.next = possible_branches(step);
  } else {
    std::ranges::transform(node.transitions, std::back_inserter(step.next), &Transition::target);
  }
  return step;
}

void evaluate_all(const xml::Element& element, const Identity& identity,
                  ApplicationReader& reader) {
  PartCollector(identity, reader).add_contents(element);
}

}  // namespace pwc::frontend::oozie::workflow
