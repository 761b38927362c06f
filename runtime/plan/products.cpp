#include "runtime/plan/products.h"

#include <algorithm>
#include <span>

#include "runtime/plan/evaluate.h"
#include "runtime/plan/shape.h"
#include "runtime/support/uri.h"

namespace pwc::plan {
namespace {

// `_DONE` and `/_DONE` have to count as one flag.
std::string normal_flag(const std::string& flag) {
  return support::normal_uri("/" + flag).substr(1);
}

// A PBC job, or a dataset without a flag, may name the flag's own file.
ProductName with_flag_split_off(ProductName name, const std::vector<std::string>& flags) {
  for (const std::string& declared : flags) {
    const std::string flag = normal_flag(declared);

    if (!flag.empty() && name.text.ends_with("/" + flag)) {
      return {support::normal_uri(name.text.substr(0, name.text.size() - flag.size())), flag};
    }
  }
  return name;
}

void mark_rewritten(const Plan& plan, const Run& run, std::span<Need> needs) {
  std::vector<ProductName> made = products_of(plan, run);
  std::ranges::sort(made);

  for (Need& need : needs) {
    auto product = std::ranges::lower_bound(made, need.name.text, {}, &ProductName::text);

    for (; product != made.end() && product->text == need.name.text; ++product) {
      need.is_rewritten = need.is_rewritten || flags_agree(product->done_flag, need.name.done_flag);
    }
  }
}

}  // namespace

bool flags_agree(const DoneFlag& one, const DoneFlag& other) {
  return !one || !other || one == other;
}

bool is_path(std::string_view name) {
  return name.starts_with('/') || support::is_uri(name);
}

ProductName product_name(const ProductNaming& naming, std::string_view name_node,
                         std::string_view written, DoneFlag done_flag) {
  if (done_flag) {
    done_flag = normal_flag(*done_flag);
  }
  if (!is_path(written)) {
    return {std::string(written), std::move(done_flag)};
  }

  const std::string uri =
      support::on_name_node(written, name_node.empty() ? naming.name_node : name_node);
  ProductName name{support::normal_uri(uri), std::move(done_flag)};

  const bool has_flag = name.done_flag && !name.done_flag->empty();
  return has_flag ? name : with_flag_split_off(name, naming.done_flags);
}

ProductEntry need_entry(const Job& job, std::size_t index) {
  return job.compared_needs.empty() ? ProductEntry{job.needs[index]} : job.compared_needs[index];
}

ProductEntry product_entry(const Job& job, std::size_t index) {
  return job.compared_products.empty() ? ProductEntry{job.products[index]}
                                       : job.compared_products[index];
}

bool has_product_like(const Plan& plan, const Job& job, const ProductEntry& need) {
  return std::ranges::any_of(job.compared_products, [&](const ProductEntry& product) {
    return product.done_flag == need.done_flag &&
           skeleton_of(plan.expressions, product.name.text) ==
               skeleton_of(plan.expressions, need.name.text);
  });
}

bool is_data(const Plan& plan, const Job& job, std::size_t index) {
  return std::holds_alternative<Action>(job.work) ||
         support::is_uri(start_of(plan.expressions, job.needs[index].text));
}

std::vector<Need> needs_of(const Plan& plan, const Run& run, std::size_t index) {
  const Job& job = plan.jobs[run.job];
  const ProductEntry entry = need_entry(job, index);
  const bool are_data = !job.compared_needs.empty() && is_data(plan, job, index);

  std::vector<Need> needs;
  for (std::string& text : render(plan.expressions, {entry.name}, run.moment)) {
    needs.push_back({{std::move(text), entry.done_flag}, are_data});
  }

  if (entry.name != job.needs[index]) {
    auto need = needs.begin();
    for (std::string& written : render(plan.expressions, {job.needs[index]}, run.moment)) {
      (need++)->written = std::move(written);
    }
  }

  // Paths such as `/state/${HOUR}` come round, so a later run of the job may give what this one
  // reads.
  if (std::holds_alternative<Action>(job.work) && has_product_like(plan, job, entry)) {
    for (Need& need : needs) {
      need.is_rewritten = true;
    }
  } else if (are_data) {
    mark_rewritten(plan, run, needs);
  }
  return needs;
}

Need need_for_input(const Plan& plan, const Run& run, const Event& input, std::string uri) {
  const auto& action = std::get<Action>(plan.jobs[run.job].work);
  const std::string& flag = plan.expressions.strings[input.done_flag];

  Need need{.name = product_name(plan.naming, action.name_node, uri, flag), .is_data = true};
  need.written = std::move(uri);
  mark_rewritten(plan, run, {&need, 1});
  return need;
}

std::vector<ProductName> products_of(const Plan& plan, const Run& run) {
  const Job& job = plan.jobs[run.job];
  std::vector<ProductName> names;

  for (std::size_t index = 0; index < job.products.size(); ++index) {
    const ProductEntry entry = product_entry(job, index);
    for (std::string& text : render(plan.expressions, {entry.name}, run.moment)) {
      names.push_back({std::move(text), entry.done_flag});
    }
  }
  return names;
}

bool is_external(const Plan& plan, std::string_view name) {
  return std::ranges::any_of(plan.external_products, [&](const std::string& pattern) {
    return matches_pattern(pattern, name);
  });
}

bool is_awaited(const Plan& plan, std::string_view name) {
  return std::ranges::any_of(plan.awaited_products, [&](const std::string& pattern) {
    return matches_pattern(pattern, name);
  });
}

}  // namespace pwc::plan
