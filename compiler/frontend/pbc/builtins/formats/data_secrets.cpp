#include "compiler/frontend/pbc/builtins/formats/data_secrets.h"

#include "compiler/frontend/pbc/ruby/session.h"
#include "compiler/secrets/collector.h"
#include "compiler/secrets/commands.h"

namespace pwc::frontend::pbc::formats {

secrets::Finds secrets_in(const secrets::Names& names, std::string_view name,
                          std::string_view value) {
  secrets::Finds finds = secrets::find_in_setting(names, name, value);

  std::erase_if(finds, [](const secrets::Found& found) {
    return found.is_in_script || secrets::is_type_name(found.value);
  });
  secrets::number_namesakes(finds);
  return finds;
}

ir::Text without_secrets(Machine& machine, const DataText& text, Extent extent,
                         const Setting& setting, std::string_view value) {
  constexpr std::int64_t steps_to_search = 50;
  machine.spend(steps_to_search + std::ssize(value));

  const Context& context = machine.session().context;
  const source::Location place = text.place_of(extent);
  const std::string_view written = context.files.text(place);

  std::vector<std::string> scope = setting.path;
  scope.insert(scope.begin(),
               context.files[place.file].path.lexically_relative(context.settings.root));

  ir::Text result;
  const char* done = value.data();
  for (const secrets::Found& found : secrets_in(context.secrets.names, setting.name, value)) {
    const bool is_written =
        written == extent.of(text.bytes()) || written.find(found.value) != std::string_view::npos;

    if (is_written && !text.has_mark(found.value)) {
      result.append(text.restored({done, found.value.data()}));
      result.append(
          context.secrets.leave_out({scope, found.name, std::string(found.value), place}));
      done = found.value.data() + found.value.size();
    }
  }
  return result + text.restored({done, value.data() + value.size()});
}

}  // namespace pwc::frontend::pbc::formats
