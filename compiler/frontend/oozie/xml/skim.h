// These tell a little of a text, however broken it is.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pwc::frontend::oozie::xml {

// The name has no prefix, and is empty without a root.
std::string root_name(std::string_view text);

struct SkimmedTag {
  // The name has no prefix. That of an end tag starts with its `/`.
  std::string_view name;

  std::string_view attributes;

  // The text reaches to the next tag, and is trimmed.
  std::string_view text;

  // The result is empty if the attribute is missing. A value may lack either of its quotes.
  std::string_view attribute(std::string_view key) const;
};

// Comments are left out.
std::vector<SkimmedTag> skim_tags(std::string_view text);

// The result has the text of each `<name>` outside the comments.
std::vector<std::string_view> property_names(std::string_view text);

}  // namespace pwc::frontend::oozie::xml
