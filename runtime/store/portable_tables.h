// Some tables are declared once for both databases, with a name in braces where the two differ.

#pragma once

#include <string>
#include <string_view>

namespace pwc::store {

struct Dialect {
  // A serial column is a primary key that numbers the rows, and never gives a number out again.
  std::string_view serial;

  // A name is text that can be a key.
  std::string_view name;
  std::string_view text;
  std::string_view blob;

  // One of these two ends a table, by whether its primary key is a serial column or not.
  std::string_view numbered;
  std::string_view keyed;
};

// The script creates those of the tables that are missing. Format 2 added them all.
std::string portable_tables(const Dialect& dialect);

}  // namespace pwc::store
