// These functions write XML, and text that Oozie must not take for an expression.

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/oozie_sources.h"

namespace pwc::backend::oozie {

using ir::Markup;
using Attributes = decltype(Markup::attributes);

Markup parent(std::string name, std::vector<Markup> children, Attributes attributes = {});
Markup property(std::string name, std::string value);

// An element is added to hold `children`, unless there are none.
void add_list(Markup& to, std::string name, std::vector<Markup> children);

// Oozie evaluates the result to `text`.
std::string literal(std::string_view text);

// An element is writable if XML can hold every text below it, and knows every attribute's prefix.
bool is_writable(const Markup& element);

// The result is a whole file, with the heading as a comment at its top.
std::string to_xml(const Markup& root, std::string_view heading);

}  // namespace pwc::backend::oozie
