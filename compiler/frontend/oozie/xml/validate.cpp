#include "compiler/frontend/oozie/xml/validate.h"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/templates/tokens.h"
#include "compiler/frontend/oozie/xml/content_model.h"
#include "compiler/frontend/oozie/xml/corrections.h"
#include "compiler/frontend/oozie/xml/omissions.h"
#include "runtime/support/text.h"

namespace pwc::frontend::oozie::xml {
namespace {

namespace rules = diagnostics::rules;

bool is_identifier(std::string_view text, const Dialect& dialect) {
  const auto is_part = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; };
  const auto is_start = [&](unsigned char c) {
    return std::isalpha(c) != 0 || (c == '_' && dialect.schema->family == "workflow");
  };
  return !text.empty() && is_start(text.front()) && std::ranges::all_of(text, is_part);
}

// The result says what the value would have to be, and is empty when the value fits.
std::string_view unmet_type(std::string_view value, std::string_view type, const Dialect& dialect) {
  if (type == "name" && !is_identifier(value, dialect)) {
    return "a letter followed by letters, digits, `-` and `_`";
  }
  if (type == "flag" && value != "true" && value != "false" && value != "1" && value != "0") {
    return "`true` or `false`";
  }
  if (type == "number" && (value.empty() || value.find_first_not_of("0123456789") != value.npos)) {
    return "a number";
  }
  return "";
}

// A content model lists the child under this name.
std::string_view slot_name(const Element& parent, const Element& child) {
  if (child.space == parent.space) {
    return child.name;
  }
  if (child.space.empty()) {
    return "#unqualified";
  }
  return child.space.starts_with("uri:oozie:sla:") ? "#sla" : "#extension";
}

std::vector<std::string> names_in(const std::vector<Slot>& slots) {
  std::vector<std::string> names;
  for (const Slot& slot : slots) {
    names.insert(names.end(), slot.names.begin(), slot.names.end());
  }
  return names;
}

// This finds the oldest later version in which the element has `name` as a child or attribute.
std::optional<Dialect> later_dialect(const CheckedElement& checked, std::string_view name,
                                     std::vector<Slot> ContentModel::*slots) {
  for (const std::string_view version : checked.dialect.all_versions()) {
    const Dialect later{checked.dialect.schema, version};
    const ContentModel& model = ContentModel::of(later, checked.parent, checked.element.name);

    if (version > checked.dialect.version && find_slot(model.*slots, name)) {
      return later;
    }
  }
  return std::nullopt;
}

// This finds the oldest later version in which the action can take what it lacks from `<global>`.
std::optional<Dialect> dialect_without(const CheckedElement& checked,
                                       const std::vector<const Slot*>& lacking) {
  for (const std::string_view version : checked.dialect.all_versions()) {
    const Dialect later{checked.dialect.schema, version};
    const std::vector<Slot>& slots =
        ContentModel::of(later, checked.parent, checked.element.name).children;

    const auto is_optional = [&](const Slot* slot) {
      const std::string_view name = slot->names.front();
      const std::optional<std::size_t> found = find_slot(slots, name);
      return (name == "job-tracker" || name == "name-node") && found && !slots[*found].is_required;
    };
    if (version > checked.dialect.version && std::ranges::all_of(lacking, is_optional)) {
      return later;
    }
  }
  return std::nullopt;
}

Dialect newest_of(const Schema& schema) {
  return {&schema, Dialect{&schema}.all_versions().back()};
}

void move_to_namespace(Element& element, std::string_view space) {
  for (Element& child : element.children) {
    if (child.space == element.space) {
      move_to_namespace(child, space);
    }
  }
  element.space = space;
}

class Validator {
 public:
  Validator(Document& document, const source::File& file) : document_(document), file_(file) {
    for (const Text& token : document.unfilled) {
      bracketed_.insert(token.value);
    }
  }

  bool is_whole() const { return is_whole_; }

  // A root is any element that has a namespace of its own.
  void check_root(Element& element, const Schema* expected) {
    trim_namespace(element);
    const Dialect dialect = Dialect::of(element.space);
    const Schema* schema = expected != nullptr ? expected : dialect.schema;

    // A server can be given action types of its own.
    if (schema == nullptr) {
      return;
    }

    if (dialect.schema != schema || dialect.version.empty()) {
      is_whole_ = false;
      if (!ask_for_tokens({std::string(element.space), element.location})) {
        refuse_namespace(element, newest_of(*schema).space());
      }
      return;
    }

    if (element.name != schema->root) {
      diagnostics::Diagnostic& found =
          refuse(element.location, fmt::format("the element of `{}` is `<{}>`, not `<{}>`",
                                               element.space, schema->root, element.name));
      if (!correct(found, element.name, {std::string(schema->root)},
                   {element.location, element.end_tag})) {
        found.help("change its name or its namespace");
        is_whole_ = false;
        return;
      }
    }
    check(element, "", dialect);
  }

 private:
  source::Location start_tag_of(const Element& element) const {
    const std::size_t end = std::min(file_.text.find('>', element.location.end), file_.text.size());
    return {file_.id, element.location.end, static_cast<std::uint32_t>(end)};
  }

  void trim_namespace(Element& element) {
    const std::string_view meant = support::trimmed(element.space);
    if (meant.size() == element.space.size() || Dialect::of(meant).schema == nullptr) {
      return;
    }

    refuse(element.location, fmt::format("the namespace `{}` has blanks around it", meant))
        .help("remove them, since Oozie takes them for a part of its name")
        .fix({start_tag_of(element), std::string(element.space), std::string(meant)},
             diagnostics::Safety::Safe);
    move_to_namespace(element, meant);
  }

  void refuse_namespace(const Element& element, const std::string& newest) {
    diagnostics::Diagnostic& found =
        refuse(element.location,
               element.space.empty()
                   ? fmt::format("`<{}>` has no namespace", element.name)
                   : fmt::format("Oozie has no `<{}>` in `{}`", element.name, element.space))
            .help(fmt::format("the newest is `xmlns=\"{}\"`", newest));

    if (element.space.empty()) {
      found.fix(element.name, fmt::format("{} xmlns=\"{}\"", element.name, newest));
    } else {
      found.fix({start_tag_of(element), std::string(element.space), newest});
    }
  }

  void check(Element& element, std::string_view parent, const Dialect& dialect) {
    const CheckedElement checked{element, parent, dialect,
                                 ContentModel::of(dialect, parent, element.name)};
    check_attributes(checked);

    // A token may stand for any children, and a child of a wrong name for the one that is lacking.
    const bool has_token = !checked.model.allows_text && !check_no_text(element);
    const bool has_known_names = check_names(checked);
    if (check_counts(checked, has_known_names && !has_token)) {
      check_order(checked);
    }

    // A sub-workflow would be found to lack the same value again.
    if (element.name == "sub-workflow") {
      is_whole_ &= std::ranges::all_of(
          element["configuration"].children,
          [](const Element& property) { return property.find("value") != nullptr; });
    }

    for (Element& child : element.children) {
      if (child.space != element.space) {
        check_root(child, nullptr);
      } else if (find_slot(checked.model.children, child.name) ||
                 is_loose_dataset(element, child.name)) {
        check(child, element.name, dialect);
      } else if (const auto later = later_dialect(checked, child.name, &ContentModel::children)) {
        check(child, element.name, *later);
      }
    }
  }

  // The result is false if the text has a token.
  bool check_no_text(Element& element) {
    if (element.text.value.empty()) {
      return true;
    }
    if (ask_for_tokens(element.text)) {
      is_whole_ = false;
      return false;
    }

    refuse(element.text.location, fmt::format("`<{}>` cannot hold text", element.name))
        .help("remove the text, or put it between `<!--` and `-->`");
    element.text.value.clear();
    return true;
  }

  void check_attributes(const CheckedElement& checked) {
    Element& element = checked.element;
    std::uint32_t done = element.location.end;
    bool has_known_names = true;

    for (Attribute& attribute : element.attributes) {
      const source::Location place = attribute.text.location;
      const source::Location before_value{place.file, std::min(done, place.begin), place.begin};
      done = place.end;

      if (!find_slot(checked.model.attributes, attribute.name)) {
        has_known_names &= refuse_attribute(checked, attribute, before_value);
      }
      if (const auto slot = find_slot(checked.model.attributes, attribute.name)) {
        check_type(attribute, checked.model.attributes[*slot].type, checked.dialect);
      }
    }

    for (const Slot& slot : checked.model.attributes) {
      if (!slot.is_required || element.has_attribute(slot.names.front())) {
        continue;
      }

      // The reader of datasets comes to the same finding, and goes on without the dataset.
      const std::string name(slot.names.front());
      is_whole_ &= can_be_guessed(checked, name) ||
                   (element.name == "dataset" && name != "name" && has_known_names);

      if (has_known_names) {
        refuse(element.location, fmt::format("`<{}>` lacks the attribute `{}`", element.name, name))
            .help(fmt::format("add `{}=\"...\"` to the tag", name));
      }
      if (is_node_name(checked, name)) {
        element.attributes.insert(element.attributes.begin(), {name, {"", element.location}});
      }
    }
  }

  // The result says whether it is known what the attribute means.
  bool refuse_attribute(const CheckedElement& checked, Attribute& attribute,
                        source::Location name_place) {
    const Element& element = checked.element;
    diagnostics::Diagnostic& found =
        refuse(attribute.text.location,
               fmt::format("`<{}>` has no attribute `{}`", element.name, attribute.name));

    if (const auto later = later_dialect(checked, attribute.name, &ContentModel::attributes)) {
      found.help(fmt::format("it needs the namespace `{}`", later->space()));
      return true;
    }

    std::vector<std::string> absent = names_in(checked.model.attributes);
    std::erase_if(absent, [&](const std::string& name) { return element.has_attribute(name); });
    if (correct(found, attribute.name, absent, {name_place})) {
      return true;
    }

    found.help(absent.empty()
                   ? "remove it"
                   : fmt::format("remove it, or write `{}`", fmt::join(absent, "` or `")));
    return false;
  }

  // A node's name is one mistake, however many transitions repeat it.
  void check_type(const Attribute& attribute, std::string_view type, const Dialect& dialect) {
    const Text& text = attribute.text;
    const std::string_view wanted = unmet_type(text.value, type, dialect);
    if (wanted.empty()) {
      return;
    }

    is_whole_ &= type == "name" && !text.value.empty();
    if (!ask_for_tokens(text) && wrong_values_.insert(text.value).second) {
      refuse(text.location,
             fmt::format("`{}` must be {}, not `{}`", attribute.name, wanted, text.value))
          .help("change it wherever it stands");
    }
  }

  static bool is_loose_dataset(const Element& element, std::string_view child) {
    return element.name == "coordinator-app" && (child == "dataset" || child == "include");
  }

  // The result says whether it is known what each child means.
  bool check_names(const CheckedElement& checked) {
    Element& element = checked.element;
    bool has_warned = false;
    bool has_known_names = true;

    for (Element& child : element.children) {
      const std::string_view name = slot_name(element, child);
      if (find_slot(checked.model.children, name)) {
        continue;
      }

      const std::optional<Dialect> later = later_dialect(checked, name, &ContentModel::children);
      if (is_loose_dataset(element, name)) {
        if (!std::exchange(has_warned, true)) {
          warn(child.location, fmt::format("`<{}>` belongs inside `<datasets>`", name))
              .help("put `<datasets>` around all the datasets and includes");
        }
      } else if (element.name == "controls" && later) {
        warn(child.location, fmt::format("`<{}>` needs the namespace `{}`", name, later->space()))
            .help(fmt::format("change `{}` to `{}`", element.space, later->space()));
      } else if (!refuse_child(checked, child, later)) {
        has_known_names = false;
        is_whole_ &= can_do_without(checked, child);

        // The child is dropped.
        child.name.clear();
      }
    }

    std::erase_if(element.children, [](const Element& child) { return child.name.empty(); });
    return has_known_names;
  }

  // The result says whether it is known what the child means. One change of the namespace mends all
  // the children that need it.
  bool refuse_child(const CheckedElement& checked, Element& child,
                    const std::optional<Dialect>& later) {
    const Element& element = checked.element;
    if (later && !outgrown_.emplace(&element, later->version).second) {
      return true;
    }

    diagnostics::Diagnostic& found =
        refuse(child.location, fmt::format("`<{}>` cannot hold `<{}>`", element.name, child.name));
    const auto extension = std::ranges::find(schemas(), child.name, &Schema::root);

    if (child.space != element.space && find_slot(checked.model.children, child.name)) {
      found.help(fmt::format("it must be in its parent's namespace, `{}`", element.space));
      move_to_namespace(child, element.space);
      return true;
    }
    if (element.name == "action" && extension != schemas().end() && !later) {
      const std::string newest = newest_of(*extension).space();
      found.help(fmt::format("it needs a namespace of its own, such as `{}`", newest))
          .fix(child.name, fmt::format("{} xmlns=\"{}\"", child.name, newest));
      return false;
    }
    if (later) {
      found.help(fmt::format("it needs the namespace `{}`", later->space()));
      return true;
    }

    std::vector<std::string> names = names_in(checked.model.children);
    std::erase_if(names, [](const std::string& name) { return name.starts_with('#'); });
    if (child.space == element.space &&
        correct(found, child.name, names, {child.location, child.end_tag})) {
      return true;
    }

    found.help(names.empty()
                   ? "remove it"
                   : fmt::format("remove it, or write one of `{}`", fmt::join(names, "`, `")));
    return false;
  }

  // The result is false if a child is one too many.
  bool check_counts(const CheckedElement& checked, bool reports_lacking) {
    const Element& element = checked.element;
    const std::vector<Slot>& slots = checked.model.children;
    std::vector<const Element*> first_in(slots.size());
    std::vector<bool> is_overfull(slots.size());

    for (const Element& child : element.children) {
      const std::optional<std::size_t> slot = find_slot(slots, slot_name(element, child));
      if (!slot || is_overfull[*slot]) {
        continue;
      }

      if (first_in[*slot] != nullptr && !slots[*slot].can_repeat) {
        refuse(child.location,
               fmt::format("`<{}>` is one too many in `<{}>`", child.name, element.name))
            .note(first_in[*slot]->location, "this already takes its place")
            .help("remove one of the two");
        is_overfull[*slot] = true;
      }
      first_in[*slot] = &child;
    }

    // The child that is too many may be the one that is lacking, as with `<ok>` for `<error>`.
    const bool has_too_many = std::ranges::count(is_overfull, true) > 0;
    is_whole_ &= !has_too_many;

    std::vector<const Slot*> lacking;
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
      if (slots[slot].is_required && first_in[slot] == nullptr) {
        lacking.push_back(&slots[slot]);
      }
    }

    if (!lacking.empty()) {
      const std::optional<Dialect> later = dialect_without(checked, lacking);
      const auto can_be_lacking = [&](const Slot* slot) { return can_lack(checked, *slot); };
      is_whole_ &= later.has_value() || std::ranges::all_of(lacking, can_be_lacking) ||
                   (element.name == "dataset" && reports_lacking);
      if (reports_lacking && !has_too_many) {
        refuse_lack(element, lacking, later);
      }
    }

    if (element.name == "fork" && element.children.size() == 1) {
      refuse(element.location, "a `<fork>` needs two paths or more")
          .help("add a `<path>`, or remove the fork and its join");
      is_whole_ = false;
    }
    return !has_too_many;
  }

  void refuse_lack(const Element& element, const std::vector<const Slot*>& lacking,
                   const std::optional<Dialect>& later) {
    if (lacking.front()->names.back() == "#extension") {
      refuse(element.location, "`<action>` does not say what to do")
          .help("add an element such as `<shell>` or `<fs>` before its `<ok>`");
      return;
    }

    std::vector<std::string> names;
    names.reserve(lacking.size());
    for (const Slot* slot : lacking) {
      names.push_back(fmt::format("`<{}>`", fmt::join(slot->names, ">` or `<")));
    }

    std::string help = lacking.size() == 1 ? "add it" : "add them";
    if (later) {
      help += fmt::format(", or use the namespace `{}` and `<global>`", later->space());
    } else if (element.name == "configuration" || element.name == "parameters" ||
               element.name.ends_with("-events")) {
      help += fmt::format(", or remove `<{}>`", element.name);
    }
    refuse(element.location,
           fmt::format("`<{}>` lacks {}", element.name, fmt::join(names, " and ")))
        .help(std::move(help));
  }

  // One element in the wrong place upsets all that it has passed, so each parent has one finding.
  void check_order(const CheckedElement& checked) {
    Element& element = checked.element;
    std::vector<Element>& children = element.children;

    // A child that has no slot stays after the one before it.
    const auto slot_of = [&](const Element& child, std::size_t previous) {
      return find_slot(checked.model.children, slot_name(element, child)).value_or(previous);
    };
    std::size_t early = 0;
    for (std::size_t slot = 0; early < children.size(); ++early) {
      const std::size_t next = slot_of(children[early], slot);
      if (next < std::exchange(slot, next)) {
        break;
      }
    }
    if (early == children.size()) {
      return;
    }

    std::vector<std::size_t> slots;
    std::vector<std::size_t> order;
    for (const Element& child : children) {
      order.push_back(slots.size());
      slots.push_back(slot_of(child, slots.empty() ? 0 : slots.back()));
    }
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return slots[index]; });

    const auto passed =
        std::ranges::find_if(slots, [&](std::size_t slot) { return slot > slots[early]; });
    diagnostics::Diagnostic& found =
        report_order(checked, children[early], children[passed - slots.begin()]);
    if (diagnostics::Fix fix = reordering(element, order, file_); !fix.edits.empty()) {
      found.fixes.push_back(std::move(fix));
    }

    std::vector<Element> sorted;
    std::ranges::transform(order, std::back_inserter(sorted),
                           [&](std::size_t index) { return std::move(children[index]); });
    children = std::move(sorted);
  }

  diagnostics::Diagnostic& report_order(const CheckedElement& checked, const Element& child,
                                        const Element& passed) {
    std::string message = fmt::format("`<{}>` must come before `<{}>`", child.name, passed.name);
    const bool is_of_controls = checked.element.name == "controls" || child.name == "controls";

    if (is_of_controls && checked.dialect.schema->family == "coordinator") {
      return warn(child.location, std::move(message));
    }
    return refuse(child.location, std::move(message)).note(passed.location, "which is here");
  }

  // The result says whether the text has any.
  bool ask_for_tokens(const Text& text) {
    const std::vector<templates::Token> tokens = templates::find_tokens(text.value);
    for (const templates::Token& token : tokens) {
      // The parser gives a token in angle brackets another spelling.
      if (!bracketed_.contains(fmt::format("<{}>", token.name))) {
        document_.unfilled.push_back(
            {text.value.substr(token.begin, token.end - token.begin), text.location});
      }
    }
    return !tokens.empty() && !templates::has_template_statements(text.value);
  }

  diagnostics::Diagnostic& refuse(source::Location place, std::string message) {
    return document_.findings.report(rules::schema, place, std::move(message));
  }

  diagnostics::Diagnostic& warn(source::Location place, std::string message) {
    return document_.findings.report(rules::off_schema, place, std::move(message))
        .note("pwc reads it as meant, but an Oozie server would refuse the file");
  }

  Document& document_;
  const source::File& file_;
  bool is_whole_ = true;

  // These are the tokens that the parser has asked for.
  std::set<std::string> bracketed_;

  // These have been reported: values of the wrong type, and elements that need a later version.
  std::set<std::string> wrong_values_;
  std::set<std::pair<const Element*, std::string_view>> outgrown_;
};

}  // namespace

void validate(Document& document, const source::File& file) {
  Element& root = *document.root;
  const auto schema = std::ranges::find(schemas(), root.name, &Schema::root);

  if (schema != schemas().end() && root.name.ends_with("-app")) {
    Validator validator(document, file);
    validator.check_root(root, &*schema);

    if (root.name == "workflow-app" && validator.is_whole() && root.find("start") == nullptr) {
      supply_start(root);
    }

    const bool lacks_end = root.name == "workflow-app" && root.find("end") == nullptr;
    document.is_whole_application = validator.is_whole() && (!lacks_end || supply_end(root));
  }
}

}  // namespace pwc::frontend::oozie::xml
