// A renaming is worked out from the text, and then proved by compiling the project with it.

#pragma once

#include <string>
#include <vector>

#include "compiler/lsp/features.h"
#include "compiler/lsp/products.h"

namespace pwc::lsp {

[[noreturn]] void refuse_renaming(const std::string& reason);

// The result is the project after the edits, which must add no error and change no job's name.
Analysis compile_renamed(const Request& request, const std::vector<source::Edit>& edits);

// A product's name is often a stem and a date, as in `"sales_#{_date_}"`. The stem is what is
// renamed, since each job has its own way to write the date.
class ProductRenaming {
 public:
  // This refuses what cannot be renamed wholly, whatever the new name is.
  ProductRenaming(const Request& request, const JobEntries& at_cursor);

  // The stem stands here, at the cursor.
  source::Location place() const { return place_; }

  std::vector<source::Edit> edits(const std::string& new_name) const;

 private:
  void find_stem(source::Location entry);
  void require_own(JobEntry entry) const;
  source::Location stem_in_entry(source::Location entry) const;
  std::string new_stem(std::string new_name) const;
  void require_same_graph(Analysis& renamed, const std::string& stem) const;

  const Request& request_;
  Analysis& analysis_;
  source::Location place_;
  std::string stem_;

  // The string at the cursor has these parts before and after the stem.
  std::string_view before_;
  std::string_view after_;

  JobEntries entries_;
  std::set<source::Location> stems_;
};

}  // namespace pwc::lsp
