// These rules say when a need and a product are one and the same. The checks, the runtime and the
// exports all ask here.
//
// A name that is no path is compared as text. A path is compared in its normal spelling, on the
// job's name node, and with its done-flag: one folder may pass through stages, each with a flag of
// its own.

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/plan/patterns.h"
#include "runtime/plan/plan.h"

namespace pwc::plan {

struct ProductName {
  std::string text;
  DoneFlag done_flag;

  auto operator<=>(const ProductName&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const ProductName& name) {
    return Hash::combine(std::move(hash), name.text, name.done_flag);
  }
};

bool flags_agree(const DoneFlag& one, const DoneFlag& other);

// A path is a URI or an absolute path.
bool is_path(std::string_view name);

// `name_node` is empty for a job that names none.
ProductName product_name(const ProductNaming& naming, std::string_view name_node,
                         std::string_view written, DoneFlag done_flag);

// These give the job's entry with this index, in the form in which it is compared.
ProductEntry need_entry(const Job& job, std::size_t index);
ProductEntry product_entry(const Job& job, std::size_t index);

// This tells whether a path that the job makes has the need's skeleton and done-flag.
bool has_product_like(const Plan& plan, const Job& job, const ProductEntry& need);

// A need is data if it can be looked for, and so may come from outside the project.
bool is_data(const Plan& plan, const Job& job, std::size_t index);

// A need is one name that a run asks for.
struct Need {
  ProductName name;
  bool is_data = false;

  // This is left empty when it equals the name's text.
  std::string written;

  // A need is rewritten if it is data that the run also makes, or a required input of a dataset
  // that its job makes.
  bool is_rewritten = false;

  const std::string& as_written() const { return written.empty() ? name.text : written; }
};

// `index` picks one entry of the job's needs.
std::vector<Need> needs_of(const Plan& plan, const Run& run, std::size_t index);

// `uri` may be any instance of an action's input, even one that the action can start without.
Need need_for_input(const Plan& plan, const Run& run, const Event& input, std::string uri);

std::vector<ProductName> products_of(const Plan& plan, const Run& run);

// A product is external if the project declares that it is made elsewhere.
bool is_external(const Plan& plan, std::string_view name);

// The consumers of an awaited product wait until somebody provides it.
bool is_awaited(const Plan& plan, std::string_view name);

// Such a product is external or awaited, so it needs no producer.
inline bool comes_from_outside(const Plan& plan, std::string_view name) {
  return is_external(plan, name) || is_awaited(plan, name);
}

}  // namespace pwc::plan
