#include "compiler/frontend/pbc/builtins/formats/document.h"

#include <string_view>

#include <fmt/core.h>

#include "compiler/frontend/pbc/rules/rules.h"
#include "runtime/support/utf8.h"

namespace pwc::frontend::pbc::formats {
namespace {

constexpr std::size_t most_slips = 20;
constexpr std::size_t longest_key_shown = 100;

// Each secret has a copy of the keys that lead to it.
constexpr std::size_t most_bytes_of_paths = std::size_t{16} << 20;

class Examiner {
 public:
  Examiner(Document& document, const secrets::Names& names) : document_(document), names_(names) {}

  // The node stands under `name`. The result is the index of the node after all that it holds.
  std::size_t visit(std::size_t index, const std::string& name) {
    const Node& node = document_.nodes[index];
    if (!node.is_collection()) {
      visit_scalar(index, name);
      return index + 1;
    }

    path_.push_back(name);
    const std::size_t next =
        node.kind == Node::Kind::Mapping ? visit_mapping(index) : visit_sequence(index);
    path_.pop_back();
    return next;
  }

  bool is_over_limit() const { return bytes_of_paths_ > most_bytes_of_paths; }

 private:
  void visit_scalar(std::size_t index, const std::string& name) {
    const Node& given = document_.nodes[index];
    if (given.kind == Node::Kind::Alias && given.number >= 0) {
      index = given.number;
    }

    const Node& node = document_.nodes[index];
    const bool may_be_secret = node.kind == Node::Kind::String ||
                               node.kind == Node::Kind::Untyped ||
                               node.kind == Node::Kind::Integer || node.kind == Node::Kind::Float;

    // An alias is searched only for the sake of its name, or many would take too long.
    if (may_be_secret && (&node == &given || names_.is_secret(name, node.text)) &&
        !secrets_in(names_, name, node.text).empty() &&
        (path_.empty() || !describes_column(path_.back(), node.text))) {
      add_secret(index, name);
    }
  }

  void add_secret(std::size_t index, const std::string& name) {
    if (is_over_limit()) {
      return;
    }

    for (const std::string& key : path_) {
      bytes_of_paths_ += sizeof(std::string) + key.size();
    }
    document_.secret_values.try_emplace(index, Setting{path_, name});
  }

  std::size_t visit_sequence(std::size_t index) {
    std::size_t next = index + 1;

    for (std::int64_t count = 1; count <= document_.nodes[index].number; ++count) {
      path_.push_back(label_of(next).value_or(std::to_string(count)));
      next = visit(next, "");
      path_.pop_back();
    }
    return next;
  }

  std::optional<std::string> label_of(std::size_t index) const {
    const std::vector<Node>& nodes = document_.nodes;
    if (nodes[index].kind != Node::Kind::Mapping || nodes[index].number == 0 ||
        nodes[index + 1].is_collection()) {
      return std::nullopt;
    }

    const Node& first = nodes[index + 2];
    const bool is_label = first.kind != Node::Kind::Alias && !first.text.empty() &&
                          secrets_in(names_, nodes[index + 1].text, first.text).empty();
    return is_label ? std::optional(first.text) : std::nullopt;
  }

  std::size_t visit_mapping(std::size_t index) {
    std::map<std::pair<Node::Kind, std::string_view>, std::size_t> keys;
    std::size_t next = index + 1;

    for (std::int64_t count = 0; count < document_.nodes[index].number; count += 2) {
      const Node& key = document_.nodes[next];

      const auto [first, is_new] = keys.try_emplace({key.kind, key.text}, next);
      if (!is_new && !key.is_collection() && key.kind != Node::Kind::MergeKey) {
        document_.add_slip(
            next,
            {&diagnostics::rules::duplicate_key,
             fmt::format("`{}` is a key of this mapping already, and only its last value counts",
                         support::shortened(key.text, longest_key_shown)),
             "remove one of the two, or rename it", document_.nodes[first->second].extent});
      }

      next = visit(key.is_collection() ? visit(next, "") : next + 1, key.text);
    }
    return next;
  }

  Document& document_;
  const secrets::Names& names_;
  std::vector<std::string> path_;
  std::size_t bytes_of_paths_ = 0;
};

}  // namespace

bool Document::add(Node node) {
  if (nodes.size() == most_nodes) {
    mistake = {node.extent.begin,
               fmt::format("this data has more than {} million values", most_nodes / 1'000'000)};
    return false;
  }

  if (!unfinished.empty()) {
    ++nodes[unfinished.back()].number;
  }
  nodes.push_back(std::move(node));
  return true;
}

bool Document::open(Node collection) {
  if (unfinished.size() == deepest_nesting) {
    mistake = {collection.extent.begin,
               fmt::format("this data is nested more than {} deep", deepest_nesting)};
    return false;
  }

  const bool is_added = add(std::move(collection));
  unfinished.push_back(nodes.size() - 1);
  return is_added;
}

void Document::close() {
  unfinished.pop_back();
}

void Document::add_slip(std::size_t node, const Slip& slip) {
  if (slips.size() < most_slips) {
    slips.try_emplace(node, slip);
  }
}

void Document::examine(const secrets::Names& names) {
  Examiner examiner(*this, names);
  for (const std::size_t root : roots) {
    examiner.visit(root, "");
  }

  if (examiner.is_over_limit()) {
    roots.clear();
    mistake = {0, "this data has too many secrets"};
  }
}

}  // namespace pwc::frontend::pbc::formats
