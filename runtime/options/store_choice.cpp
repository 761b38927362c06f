#include "runtime/options/store_choice.h"

#include <fmt/core.h>

#include "runtime/terminal/output.h"
#include "runtime/terminal/patriot_ini.h"
#include "runtime/terminal/program.h"

namespace pwc::options {
namespace {

using terminal::PatriotIni;

std::string section_for(const std::string& command) {
  if (command == "worker") {
    return command;
  }
  return command == "register" || command == "run" || command == "tick" ? "register" : "job";
}

bool lacks_password(const store::Address& address) {
  return address.server && address.server->password.empty();
}

store::Address with_password(store::Address address, const PatriotIni& ini) {
  if (lacks_password(address)) {
    address.server->password = ini.password();
  }
  return address;
}

store::Address address_in(const PatriotIni& ini) {
  const std::optional<std::string> text = ini.store();
  return text ? with_password(store::parse_address(*text), ini) : store::Address();
}

// The store is settled without the file, so no fault of that is worth stopping for. A pipe is left
// to whoever it is meant for.
std::optional<store::Address> usual_files_store(const std::string& section) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(terminal::usual_patriot_ini, absent)) {
    return std::nullopt;
  }

  try {
    return address_in(PatriotIni(terminal::usual_patriot_ini, section));
  } catch (const terminal::Failure&) {
    return std::nullopt;
  } catch (const store::StoreError&) {
    return std::nullopt;
  }
}

// The password of a file that nobody has named goes only to that file's own server.
store::Address named_store(const store::Address& address, const std::string& section) {
  if (!lacks_password(address)) {
    return address;
  }

  store::Address result = address;
  const std::optional<store::Address> own = usual_files_store(section);
  if (own && own->server && own->server->name() == address.server->name()) {
    result.server->password = own->server->password;
  }
  return result;
}

// Runs that have gone to the usual store must not be repeated in another.
store::Address store_in_use(const std::string& section) {
  store::Address usual;

  const std::optional<store::Address> other = usual_files_store(section);
  std::error_code absent;
  if (other && (other->server || !std::filesystem::equivalent(other->file, usual.file, absent))) {
    terminal::print_message(fmt::format(
        "warning: this uses {0}, since that is there, and not the store of {1}\nhelp: say which "
        "is meant, with `--store {0}` or `-c {1}`",
        usual.file.string(), terminal::usual_patriot_ini));
  }
  return usual;
}

store::Address chosen_address(const StoreWords& words, const std::string& section) {
  if (!words.config.empty()) {
    const PatriotIni ini(words.config, section);
    return words.store ? with_password(*words.store, ini) : address_in(ini);
  }
  if (words.store) {
    return named_store(*words.store, section);
  }

  std::error_code absent;
  if (store::exists({}) || !std::filesystem::exists(terminal::usual_patriot_ini, absent)) {
    return store_in_use(section);
  }
  return address_in(PatriotIni(terminal::usual_patriot_ini, section));
}

}  // namespace

store::Address choose_store(const StoreWords& words, const std::string& command) {
  // A simulation has no store, and so no use for a `patriot.ini`.
  store::Address address =
      command == "simulate" ? store::Address() : chosen_address(words, section_for(command));

  address.files = words.files;
  address.is_shared = words.is_shared;
  return address;
}

}  // namespace pwc::options
