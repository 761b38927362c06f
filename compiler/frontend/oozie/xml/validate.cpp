#include "compiler/frontend/oozie/xml/validate.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/xml/content_model.h"
#include "runtime/support/near_match.h"

namespace pwc::frontend::oozie::xml {
namespace {

namespace rules = diagnostics::rules;

// An element is paired with what its schema says of it.
struct CheckedElement {
  const Element& element;
  std::string_view parent;
  Dialect dialect;
  const ContentModel& model;
};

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

// The name is written once in each of the `places`.
void suggest(diagnostics::Diagnostic& found, const CheckedElement& checked, std::string_view name,
             std::vector<Slot> ContentModel::*slots,
             std::initializer_list<source::Location> places) {
  if (const std::optional<Dialect> later = later_dialect(checked, name, slots)) {
    found.help(fmt::format("it needs the namespace `{}`", later->space()));
  } else if (const auto near = support::near_match(name, names_in(checked.model.*slots))) {
    found.suggest(std::string(name), *near);

    for (diagnostics::Fix& fix : found.fixes) {
      fix.edits.clear();
      for (const source::Location place : places) {
        if (place.has_place()) {
          fix.edits.push_back({place, std::string(name), *near});
        }
      }
    }
  }
}

class Validator {
 public:
  explicit Validator(diagnostics::Diagnostics& out) : out_(out) {}

  bool is_valid() const { return is_valid_; }

  // A root is any element that has a namespace of its own.
  void check_root(const Element& element, const Schema* expected) {
    const Dialect dialect = Dialect::of(element.space);
    const Schema* schema = expected != nullptr ? expected : dialect.schema;

    // A server can be given action types of its own.
    if (schema == nullptr) {
      return;
    }

    if (dialect.schema != schema || dialect.version.empty()) {
      const Dialect newest{schema, Dialect{schema}.all_versions().back()};
      refuse(element.location,
             element.space.empty()
                 ? fmt::format("`<{}>` has no namespace", element.name)
                 : fmt::format("Oozie has no `<{}>` in `{}`", element.name, element.space))
          .help(fmt::format("the newest is `xmlns=\"{}\"`", newest.space()));
    } else if (element.name != schema->root) {
      refuse(element.location, fmt::format("the element of `{}` is `<{}>`, not `<{}>`",
                                           element.space, schema->root, element.name));
    } else {
      check(element, "", dialect);
    }
  }

 private:
  void check(const Element& element, std::string_view parent, const Dialect& dialect) {
    const CheckedElement checked{element, parent, dialect,
                                 ContentModel::of(dialect, parent, element.name)};

    check_attributes(checked);
    if (!checked.model.allows_text && !element.text.value.empty()) {
      refuse(element.text.location, fmt::format("`<{}>` cannot hold text", element.name));
    }

    // One mistake among the children would also upset their count and their order.
    if (!check_names(checked)) {
      return;
    }
    if (check_counts(checked)) {
      check_order(checked);
    }

    for (const Element& child : element.children) {
      if (child.space == element.space) {
        check(child, element.name, dialect);
      } else {
        check_root(child, nullptr);
      }
    }
  }

  void check_attributes(const CheckedElement& checked) {
    const Element& element = checked.element;
    std::uint32_t done = element.location.end;

    for (const auto& [name, text] : element.attributes) {
      const source::Location before_value{text.location.file, done, text.location.begin};
      done = text.location.end;

      const std::optional<std::size_t> slot = find_slot(checked.model.attributes, name);
      if (!slot) {
        suggest(
            refuse(text.location, fmt::format("`<{}>` has no attribute `{}`", element.name, name)),
            checked, name, &ContentModel::attributes, {before_value});
        return;
      }

      const std::string_view wanted =
          unmet_type(text.value, checked.model.attributes[*slot].type, checked.dialect);
      if (!wanted.empty()) {
        refuse(text.location, fmt::format("`{}` must be {}, not `{}`", name, wanted, text.value));
      }
    }

    for (const Slot& slot : checked.model.attributes) {
      if (slot.is_required && !element.has_attribute(slot.names.front())) {
        refuse(element.location,
               fmt::format("`<{}>` lacks the attribute `{}`", element.name, slot.names.front()));
      }
    }
  }

  bool check_names(const CheckedElement& checked) {
    const Element& element = checked.element;
    bool has_warned = false;

    for (const Element& child : element.children) {
      const std::string_view name = slot_name(element, child);
      if (find_slot(checked.model.children, name)) {
        continue;
      }

      const std::optional<Dialect> later = later_dialect(checked, name, &ContentModel::children);
      if (element.name == "coordinator-app" && (name == "dataset" || name == "include")) {
        if (!std::exchange(has_warned, true)) {
          warn(child.location, fmt::format("`<{}>` belongs inside `<datasets>`", name));
        }
      } else if (element.name == "controls" && later) {
        warn(child.location, fmt::format("`<{}>` needs the namespace `{}`", name, later->space()));
      } else {
        refuse_child(checked, child);
        return false;
      }
    }
    return true;
  }

  void refuse_child(const CheckedElement& checked, const Element& child) {
    const Element& element = checked.element;
    diagnostics::Diagnostic& found =
        refuse(child.location, fmt::format("`<{}>` cannot hold `<{}>`", element.name, child.name));

    const auto extension = std::ranges::find(schemas(), child.name, &Schema::root);
    if (child.space != element.space && find_slot(checked.model.children, child.name)) {
      found.help(fmt::format("it must be in its parent's namespace, `{}`", element.space));
    } else if (element.name == "action" && extension != schemas().end()) {
      const Dialect newest{&*extension, Dialect{&*extension}.all_versions().back()};
      found.help(fmt::format("it needs a namespace of its own, such as `{}`", newest.space()));
    } else {
      suggest(found, checked, slot_name(element, child), &ContentModel::children,
              {child.location, child.end_tag});
    }
  }

  bool check_counts(const CheckedElement& checked) {
    const Element& element = checked.element;
    const std::vector<Slot>& slots = checked.model.children;
    std::vector<const Element*> first_in(slots.size());

    for (const Element& child : element.children) {
      const std::optional<std::size_t> slot = find_slot(slots, slot_name(element, child));
      if (slot && first_in[*slot] != nullptr && !slots[*slot].can_repeat) {
        refuse(child.location,
               fmt::format("`<{}>` is one too many in `<{}>`", child.name, element.name))
            .note(first_in[*slot]->location, "this already takes its place");
        return false;
      }
      if (slot) {
        first_in[*slot] = &child;
      }
    }

    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
      if (slots[slot].is_required && first_in[slot] == nullptr) {
        const bool is_work = slots[slot].names.back() == "#extension";
        refuse(element.location, is_work ? "`<action>` does not say what to do"
                                         : fmt::format("`<{}>` lacks `<{}>`", element.name,
                                                       fmt::join(slots[slot].names, ">` or `<")));
        return false;
      }
    }

    if (element.name == "fork" && element.children.size() < 2) {
      refuse(element.location, "a `<fork>` needs two paths or more");
    }
    return true;
  }

  void check_order(const CheckedElement& checked) {
    const Element& element = checked.element;
    const Element* furthest = nullptr;
    std::size_t furthest_slot = 0;

    for (const Element& child : element.children) {
      const auto slot = find_slot(checked.model.children, slot_name(element, child));
      if (!slot) {
        continue;
      }
      if (furthest == nullptr || *slot >= furthest_slot) {
        furthest = &child;
        furthest_slot = *slot;
        continue;
      }

      std::string message =
          fmt::format("`<{}>` must come before `<{}>`", child.name, furthest->name);
      const bool is_of_controls = element.name == "controls" || child.name == "controls";
      if (is_of_controls && checked.dialect.schema->family == "coordinator") {
        warn(child.location, std::move(message));
      } else {
        refuse(child.location, std::move(message)).note(furthest->location, "which is here");
        return;
      }
    }
  }

  diagnostics::Diagnostic& refuse(source::Location place, std::string message) {
    is_valid_ = false;
    return out_.report(rules::schema, place, std::move(message));
  }

  void warn(source::Location place, std::string message) {
    out_.report(rules::off_schema, place, std::move(message))
        .note("pwc reads it as meant, but an Oozie server would refuse the file");
  }

  diagnostics::Diagnostics& out_;
  bool is_valid_ = true;
};

}  // namespace

bool validate(const Element& root, diagnostics::Diagnostics& out) {
  const auto schema = std::ranges::find(schemas(), root.name, &Schema::root);

  Validator validator(out);
  validator.check_root(root, schema == schemas().end() ? nullptr : &*schema);
  return validator.is_valid();
}

}  // namespace pwc::frontend::oozie::xml
