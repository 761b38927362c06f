#include "compiler/ir/importer.h"

#include "compiler/ir/nodes.h"

namespace pwc::ir {

Number Importer::copy(Number number) {
  return number.base_ ? Number(copy(*number.base_), number.offset_) : number;
}

Text Importer::copy(Text text) {
  if (text.is_constant()) {
    return text;
  }

  Text copied(std::string(text.literal_before(0)));
  for (std::size_t index = 0; index < text.holes().size(); ++index) {
    copied.append_hole(copy(text.holes()[index].piece));
    copied.append_literal(text.literal_before(index + 1));
  }
  return copied;
}

plan::NumberId Importer::add(const plan::Node& node) {
  return algebra_.nodes_->add(node);
}

plan::StringId Importer::add(const std::string& string) {
  return texts_.intern(string);
}

plan::TextId Importer::add(std::span<const plan::Piece> text) {
  return texts_.store_pieces(text);
}

plan::OptionsId Importer::add(std::span<const plan::TextId> options) {
  return texts_.store_options({options.begin(), options.end()});
}

plan::TableId Importer::add(const plan::Table& table) {
  return static_cast<plan::TableId>(algebra_.nodes_->add(table));
}

plan::ZoneId Importer::add(const time::Zone& zone) {
  return static_cast<plan::ZoneId>(algebra_.nodes_->add(zone));
}

plan::RecurrenceId Importer::add(const time::Recurrence& recurrence) {
  return algebra_.store(recurrence);
}

}  // namespace pwc::ir
