// XML, and text that Oozie must not take for an expression.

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

// Adds an element that holds `children`, unless there are none.
void add_list(Markup& to, std::string name, std::vector<Markup> children);

// What evaluates to `text`.
std::string literal(std::string_view text);

// Whether XML can hold every text below an element, and knows the prefix of every attribute.
bool is_writable(const Markup& element);

// A whole file, with a comment at its top.
std::string to_xml(const Markup& root, std::string_view heading);

}  // namespace pwc::backend::oozie
