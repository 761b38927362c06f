// A part of the sources that has a mistake gives no job, or only some of one. What is known of the
// rest tells the checks which findings it could account for, so that they can make all the others.

#pragma once

#include <set>
#include <string>

namespace pwc::ir {

// Each name is a pattern, in which `*` stands for any text: a date, or a value that is not known.
struct MissingJobs {
  // These match the whole ids of runs, such as `sh_load_*` or `daily-report@*`.
  std::set<std::string> ids;

  // These match products, and the URIs of datasets' instances without their done-flags.
  std::set<std::string> needs;
  std::set<std::string> products;

  // Nothing is known of these jobs.
  static MissingJobs any() { return {{"*"}, {"*"}, {"*"}}; }

  // Nothing is known of these but that they are coordinators, whose data have paths.
  static MissingJobs any_coordinators() { return {{"*@*"}, {"*/*"}, {"*/*"}}; }

  void add(const MissingJobs& more) {
    ids.insert(more.ids.begin(), more.ids.end());
    needs.insert(more.needs.begin(), more.needs.end());
    products.insert(more.products.begin(), more.products.end());
  }
};

}  // namespace pwc::ir
