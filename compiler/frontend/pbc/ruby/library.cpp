#include "compiler/frontend/pbc/ruby/library.h"

#include <algorithm>
#include <array>

namespace pwc::frontend::pbc {
namespace {

void for_each_word(std::string_view words, const std::function<void(std::string_view)>& visit) {
  while (!words.empty()) {
    const std::size_t length = std::min(words.find(' '), words.size());
    if (length > 0) {
      visit(words.substr(0, length));
    }
    words.remove_prefix(std::min(length + 1, words.size()));
  }
}

}  // namespace

void MethodTable::add(std::initializer_list<Builtin> methods) {
  for (const Builtin& method : methods) {
    add(method);
  }
}

void MethodTable::add(const Builtin& method) {
  for_each_word(method.names,
                [&](std::string_view name) { methods_.insert_or_assign(name, method); });
}

void MethodTable::refuse(std::string_view names, std::string_view help) {
  const Builtin refused{.names = names, .refusal = help};
  for_each_word(names, [&](std::string_view name) { methods_.emplace(name, refused); });
}

const Builtin* MethodTable::find(std::string_view name) const {
  const auto found = methods_.find(name);
  return found == methods_.end() ? nullptr : &found->second;
}

std::vector<std::string_view> MethodTable::names() const {
  std::vector<std::string_view> all;
  for (const auto& [name, method] : methods_) {
    if (method.function != nullptr) {
      all.push_back(name);
    }
  }
  return all;
}

BuiltinClass& Library::define_class(std::string_view name) {
  BuiltinClass& entry = classes_[name];
  entry.name = name;
  return entry;
}

BuiltinClass& Library::define_module(std::string_view name) {
  BuiltinClass& entry = define_class(name);
  entry.is_module = true;
  entry.parent = "";
  return entry;
}

void Library::refuse(std::string_view names, std::string_view help) {
  for_each_word(names, [&](std::string_view name) { refusals_.emplace(name, help); });
}

const BuiltinClass* Library::find(std::string_view name) const {
  const auto found = classes_.find(name);
  return found == classes_.end() ? nullptr : &found->second;
}

std::string_view Library::refusal(std::string_view name) const {
  const auto found = refusals_.find(name);
  return found == refusals_.end() ? "" : found->second;
}

std::vector<std::string_view> Library::names() const {
  std::vector<std::string_view> all;
  all.reserve(classes_.size());
  for (const auto& [name, entry] : classes_) {
    all.push_back(name);
  }
  return all;
}

bool is_built_in_library(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>({"active_support",
                                                          "base64",
                                                          "bundler/setup",
                                                          "cgi",
                                                          "cgi/escape",
                                                          "cgi/util",
                                                          "csv",
                                                          "date",
                                                          "digest",
                                                          "digest/md5",
                                                          "digest/sha1",
                                                          "digest/sha2",
                                                          "erb",
                                                          "forwardable",
                                                          "json",
                                                          "ostruct",
                                                          "pathname",
                                                          "pp",
                                                          "psych",
                                                          "rubygems",
                                                          "set",
                                                          "shellwords",
                                                          "singleton",
                                                          "time",
                                                          "uri",
                                                          "yaml",
                                                          "zlib"});

  // A helper that scripts share may load these for their sake. Each is refused where it is used.
  constexpr auto refused_in_use = std::to_array<std::string_view>(
      {"benchmark", "bigdecimal", "etc", "fileutils", "find", "logger", "monitor", "net/http",
       "net/https", "open3", "optparse", "securerandom", "socket", "stringio", "strscan",
       "tempfile", "timeout", "tmpdir"});

  return std::ranges::count(names, name) + std::ranges::count(refused_in_use, name) > 0 ||
         name.starts_with("active_support/");
}

}  // namespace pwc::frontend::pbc
