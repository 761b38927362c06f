#include "compiler/frontend/oozie/submission/symbols.h"

#include <utility>

#include "compiler/ir/symbols.h"

namespace pwc::frontend::oozie {

void record_variables(source::Location place, const Configuration& configuration,
                      const Context& context) {
  if (context.symbols == nullptr || !place.has_place()) {
    return;
  }

  ir::Symbols::Scope scope{place.file};
  scope.variables.reserve(configuration.settings().size());

  for (const auto& [name, setting] : configuration.settings()) {
    // A value that is unknown may still have parts that are known.
    const bool has_value = setting.is_known || setting.value != ir::Text();
    scope.variables.push_back(
        {name, setting.written, has_value ? std::optional(setting.value) : std::nullopt});
  }
  context.symbols->add_scope(std::move(scope));
}

void record_value(source::Location place, const el::Value& value, const Context& context) {
  // What stands for an instance means nothing to a reader, who is shown its URI.
  const bool is_instance = value.meaning.kind > el::TimeMeaning::Kind::Time;

  if (context.symbols != nullptr && value.is_known() && !is_instance) {
    context.symbols->add_value(place, value.text);
  }
}

void record_link(source::Location place, const std::filesystem::path& file,
                 const Context& context) {
  if (context.symbols != nullptr) {
    context.symbols->add_link(place, file);
  }
}

void record_include(source::Location place, const std::filesystem::path& file,
                    const Context& context) {
  if (context.symbols != nullptr) {
    context.symbols->add_link(place, file, /*is_included=*/true);
  }
}

}  // namespace pwc::frontend::oozie
