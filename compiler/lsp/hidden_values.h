// A hover shows values of which no plan is made, and so those have not had their secrets taken out.

#pragma once

#include <set>
#include <string>
#include <string_view>

#include "compiler/lsp/analysis.h"
#include "compiler/secrets/names.h"

namespace pwc::lsp {

// This knows the secrets that can have reached one unit.
class HiddenValues {
 public:
  HiddenValues(Analysis& analysis, const CompiledUnit& unit);

  // The name is that of the variable or the call that has the value.
  std::string shown(std::string_view name, std::string value) const;

 private:
  void add_secrets_of(const source::File& file);
  void add_derived_values(const ir::Symbols& symbols, const source::Files& files);
  bool fills_in_secret(std::string_view written, const ir::Text& value) const;
  void add(std::string_view secret);
  bool holds_secret(std::string_view value) const;

  secrets::Names names_;
  std::set<std::string, std::less<>> secrets_;
};

// The name of a product may be a URL, whose credentials are replaced.
std::string without_credentials(const Analysis& analysis, const std::string& product);

}  // namespace pwc::lsp
