#include "runtime/plan/compared_products.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "runtime/plan/products.h"
#include "runtime/plan/shape.h"
#include "runtime/support/uri.h"

namespace pwc::plan {
namespace {

using Pieces = std::vector<Piece>;

bool names_path(const Expressions& expressions, const Entry& entry) {
  return is_path(start_of(expressions, entry.text));
}

bool leaves_out_server(const Expressions& expressions, const Entry& entry) {
  return names_path(expressions, entry) &&
         support::split_uri(start_of(expressions, entry.text)).server().empty();
}

// Jobs that name no name node, as PBC's never do, are taken to share that of the others.
ProductNaming naming_of(const Plan& plan) {
  const auto relies_on_it = [&](const Entry& entry) {
    return leaves_out_server(plan.expressions, entry);
  };

  std::set<std::string> flags;
  std::set<std::string> name_nodes;
  std::set<std::string> name_nodes_relied_on;

  for (const Job& job : plan.jobs) {
    const auto* action = std::get_if<Action>(&job.work);
    if (action == nullptr) {
      continue;
    }

    for (const std::vector<Event>* events : {&action->inputs, &action->outputs}) {
      for (const Event& event : *events) {
        flags.insert(plan.expressions.strings[event.done_flag]);
      }
    }

    if (!action->name_node.empty()) {
      const std::string root = support::normal_uri(action->name_node);
      name_nodes.insert(root);
      if (std::ranges::any_of(job.needs, relies_on_it) ||
          std::ranges::any_of(job.products, relies_on_it)) {
        name_nodes_relied_on.insert(root);
      }
    }
  }

  const auto& choice = name_nodes_relied_on.empty() ? name_nodes : name_nodes_relied_on;
  return {.name_node = choice.size() == 1 ? *choice.begin() : "",
          .done_flags = {flags.begin(), flags.end()}};
}

// A list holds the entries of some of the events, in their order.
std::vector<DoneFlag> flags_of(const Expressions& expressions, const List& list,
                               const std::vector<Event>& events,
                               const std::vector<bool>& may_be_listed) {
  std::vector<DoneFlag> flags;

  for (std::size_t index = 0; index < events.size(); ++index) {
    for (const Entry& entry : events[index].uris) {
      if (may_be_listed[index] && flags.size() < list.size() && entry == list[flags.size()]) {
        flags.emplace_back(expressions.strings[events[index].done_flag]);
      }
    }
  }
  return flags;
}

// The respeller applies `product_name` to texts that have holes. Equal results get one id, as equal
// sources have.
class PathRespeller {
 public:
  explicit PathRespeller(Plan& plan) : expressions_(plan.expressions), naming_(plan.naming) {}

  std::vector<ProductEntry> respell(const List& list, std::vector<DoneFlag> flags,
                                    const std::string& name_node) {
    flags.resize(list.size());
    std::vector<ProductEntry> entries;

    for (std::size_t index = 0; index < list.size(); ++index) {
      ProductEntry& entry = entries.emplace_back(ProductEntry{list[index], flags[index]});
      if (names_path(expressions_, entry.name)) {
        entry.name.text = respell(entry.name.text, entry.done_flag, name_node);
      }
    }
    return entries;
  }

 private:
  // UTF-8 never uses this byte. While a text is respelt, each hole is its index between two of
  // them.
  static constexpr char hole_mark = '\xFF';

  Pieces pieces_of(TextId text) const {
    return {expressions_.texts[text].begin(), expressions_.texts[text].end()};
  }

  TextId respell(TextId text, DoneFlag& flag, const std::string& name_node) {
    const Pieces pieces = pieces_of(text);
    const auto choice =
        std::ranges::find_if(pieces, [&](const Piece& piece) { return is_choice_of_paths(piece); });

    if (choice == pieces.end()) {
      return store(respell(pieces, flag, name_node), text);
    }

    // The slashes lie in the options, so each is respelt with the text around it.
    const Choice chosen = std::get<Choice>(*choice);
    std::vector<TextId> options(expressions_.options[chosen.options].begin(),
                                expressions_.options[chosen.options].end());

    DoneFlag own_flag;
    for (TextId& option : options) {
      Pieces whole = pieces_of(option);
      whole.insert(whole.begin(), pieces.begin(), choice);
      whole.insert(whole.end(), choice + 1, pieces.end());

      own_flag = flag;
      option = store(respell(whole, own_flag, name_node));
    }

    flag = own_flag;
    return store({Choice{chosen.index, expressions_.options.add(options)}});
  }

  bool is_choice_of_paths(const Piece& piece) const {
    const auto* choice = std::get_if<Choice>(&piece);
    const auto has_slash = [&](TextId option) {
      return skeleton_of(expressions_, option).find('/') != std::string::npos;
    };
    return choice != nullptr &&
           std::ranges::any_of(expressions_.options[choice->options], has_slash);
  }

  Pieces respell(const Pieces& pieces, DoneFlag& flag, const std::string& name_node) {
    std::string marked;
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      const auto* literal = std::get_if<Literal>(&pieces[index]);
      if (literal == nullptr) {
        marked += hole_mark + std::to_string(index) + hole_mark;
        continue;
      }

      const std::string& string = expressions_.strings[literal->string];
      if (string.find(hole_mark) != std::string::npos) {
        return pieces;
      }
      string_ids_.try_emplace(string, literal->string);
      marked += string;
    }

    ProductName name = product_name(naming_, name_node, marked, flag);
    flag = std::move(name.done_flag);

    Pieces respelt;
    bool is_hole = true;
    for (const auto part : absl::StrSplit(name.text, hole_mark)) {
      is_hole = !is_hole;
      if (is_hole) {
        // A name node or a flag that is no UTF-8 may have the mark too.
        std::size_t index = 0;
        if (!absl::SimpleAtoi(part, &index) || index >= pieces.size()) {
          return pieces;
        }
        respelt.push_back(pieces[index]);
      } else if (!part.empty()) {
        respelt.emplace_back(Literal{intern(std::string(part))});
      }
    }
    return respelt;
  }

  StringId intern(const std::string& string) {
    const auto [entry, is_new] = string_ids_.try_emplace(string);
    if (is_new) {
      entry->second = expressions_.strings.add(string);
    }
    return entry->second;
  }

  // `source` keeps its id if it was spelt in the normal way.
  TextId store(const Pieces& pieces, std::optional<TextId> source = std::nullopt) {
    if (source && std::ranges::equal(pieces, expressions_.texts[*source])) {
      text_ids_.try_emplace(key_of(pieces, {}), *source);
      return *source;
    }

    const auto [entry, is_new] = text_ids_.try_emplace(key_of(pieces, {}));
    if (is_new) {
      entry->second = expressions_.texts.add(pieces);
    }
    return entry->second;
  }

  Expressions& expressions_;
  const ProductNaming& naming_;
  absl::flat_hash_map<std::string, StringId> string_ids_;
  absl::flat_hash_map<std::string, TextId> text_ids_;
};

}  // namespace

void derive_compared_products(Plan& plan) {
  plan.naming = naming_of(plan);
  PathRespeller respeller(plan);

  const Expressions& expressions = plan.expressions;
  const auto has_path = [&](const List& list) {
    return std::ranges::any_of(list,
                               [&](const Entry& entry) { return names_path(expressions, entry); });
  };

  for (std::size_t index = 0; index < plan.jobs.size(); ++index) {
    Job& job = plan.jobs[static_cast<JobId>(index)];

    if (const auto* action = std::get_if<Action>(&job.work)) {
      const std::vector<bool> every_output(action->outputs.size(), true);
      job.compared_needs = respeller.respell(
          job.needs, flags_of(expressions, job.needs, action->inputs, required_inputs(*action)),
          action->name_node);
      job.compared_products = respeller.respell(
          job.products, flags_of(expressions, job.products, action->outputs, every_output),
          action->name_node);
    } else if (has_path(job.needs) || has_path(job.products)) {
      job.compared_needs = respeller.respell(job.needs, {}, "");
      job.compared_products = respeller.respell(job.products, {}, "");
    }
  }
}

}  // namespace pwc::plan
