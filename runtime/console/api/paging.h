// A list takes `limit` and `cursor`, and gives `next`: the cursor of the next page, or null.

#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "runtime/console/api/parameters.h"

namespace pwc::console::api {

inline const Names paging_names{"limit", "cursor"};

std::size_t read_limit(const Parameters& parameters, std::size_t usual, std::size_t most);

// A cursor stands for a place in a list, which is any text of the handler's own. Clients cannot be
// trusted to leave it alone, so a handler that cannot make sense of it calls `refuse_cursor`.
std::string cursor_for(const std::string& place);
std::optional<std::string> read_cursor(const Parameters& parameters);
[[noreturn]] void refuse_cursor();

// A pager is for a list whose place is simply the number of rows before it.
class Pager {
 public:
  Pager(const Parameters& parameters, std::size_t usual_limit, std::size_t most);

  // This is called for each row in turn, and says whether the page has it.
  bool takes_row();

  // The page is complete, and is known not to be the last.
  bool has_more() const { return rows_ > offset_ + limit_; }

  Json next() const;

 private:
  std::size_t limit_;
  std::size_t offset_ = 0;
  std::size_t rows_ = 0;
};

}  // namespace pwc::console::api
