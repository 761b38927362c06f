#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/algebra.h"
#include "compiler/ir/text.h"

namespace pwc::ir {

// The holes of texts are built here, and each distinct string and text is stored once.
class Texts {
 public:
  Texts(plan::Expressions& expressions, Algebra& algebra);
  ~Texts();

  Text digits(Number number, int width = 0, char pad = '0');

  // The date is written as YYYY-MM-DD.
  Text date(Number day);

  Text choice(Number index, const std::vector<Text>& options);

  // The text `item` is repeated for each value of `Item` in the span.
  Text joined(const Text& item, const plan::Span& span, std::string_view separator);

  Text call(el::Function function, const std::vector<Text>& arguments);

  plan::Span span(Number first, Number last, int step = 1);

  // The result is the same text with `value` in the place of `Item`.
  Text with_item(const Text& text, Number value);

  Variables variables(const Text& text) const;
  std::string render(const Text& text, const plan::Moment& moment) const;

  plan::StringId intern(std::string_view string);
  plan::TextId store(const Text& text);
  Text load(plan::TextId id) const;

 private:
  friend class Importer;
  friend class Program;

  struct Index;

  plan::TextId store_pieces(std::span<const plan::Piece> pieces);
  plan::OptionsId store_options(const std::vector<plan::TextId>& ids);
  plan::OptionsId store(const std::vector<Text>& options);
  std::vector<Text> with_item(plan::OptionsId options, Number value);
  Text piece_with_item(const plan::Piece& piece, Number value);
  Variables variables(const plan::Piece& piece) const;

  plan::Expressions& expressions_;
  Algebra& algebra_;
  std::unique_ptr<Index> index_;
};

}  // namespace pwc::ir
