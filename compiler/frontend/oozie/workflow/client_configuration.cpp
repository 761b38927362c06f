#include "compiler/frontend/oozie/workflow/client_configuration.h"

#include <string>
#include <utility>

#include <fmt/core.h>

#include "compiler/frontend/oozie/el/coercion.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/workflow/launcher_settings.h"
#include "embedded/configure_client_script.h"
#include "embedded/list_files_script.h"
#include "runtime/el/calls.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// Two files of different folders may have one name, and the number keeps them apart.
ir::Text layer_file_name(const Words& earlier, const ir::Text& name) {
  return fmt::format("pwc-{}-", earlier.size() + 1) + name;
}

}  // namespace

Properties ClientConfiguration::top_layer() const {
  Properties all = plain;
  all.insert(all.end(), secret.begin(), secret.end());
  return all;
}

ClientConfiguration stage_configuration(Action& action) {
  const ActionConfiguration& configuration = action.configuration();
  ClientConfiguration laid;

  for (std::size_t index = 0; index < configuration.remote_files().size(); ++index) {
    if (const Properties layer = action.for_client(configuration.layer(index)); !layer.empty()) {
      laid.lower_files.push_back(layer_file_name(laid.lower_files, "layer.xml"));
      write_configuration(action, laid.lower_files.back(), {}, layer);
    }

    const EvaluatedText& path = configuration.remote_files()[index];
    laid.lower_files.push_back(
        layer_file_name(laid.lower_files, cut_last(path.value.text, '/').second));
    action.command.add_file(plan::WorkFile::Kind::Copy, laid.lower_files.back(),
                            action.deployed(path.value.text));

    action
        .report(diagnostics::rules::remote_job_xml, path.origin(),
                fmt::format("`{}` is not in the project, so its expressions are not evaluated",
                            el::shown(action.program, path.value.text)))
        .help("if it has any, add it to the project, and say where with `--source PREFIX=DIR`");
  }

  for (Property& property : action.for_client(configuration.top_layer())) {
    const bool is_secret = depends_on_secret(property.value, action.program);
    (is_secret ? laid.secret : laid.plain).push_back(std::move(property));
  }
  return laid;
}

void write_configuration(Action& action, const ir::Text& name, const Words& includes,
                         const Properties& properties) {
  const auto xml = [&](const ir::Text& text) {
    return escaped(pwc::el::Function::XmlText, text, action.program);
  };

  ir::Text content = includes.empty()
                         ? "<configuration>\n"
                         : "<configuration xmlns:xi=\"http://www.w3.org/2001/XInclude\">\n";
  for (const ir::Text& file : includes) {
    content.append("  <xi:include href=\"" + xml(file) + "\"/>\n");
  }
  for (const Property& property : properties) {
    content.append("  <property><name>" + xml(property.name) + "</name><value>" +
                   xml(property.value) + "</value></property>\n");
  }
  action.command.add_file(plan::WorkFile::Kind::Content, name, content + "</configuration>\n");
}

void extend_class_path(Action& action, const char* variable) {
  if (action.has_own_files()) {
    action.command.set_variable(ir::Text(fmt::format("{0}={1}:{1}/*:", variable, working_folder)) +
                                action.command.variable(variable));
  }
}

void stage_for_hadoop(Action& action) {
  action.stage_files();
  action.stage_libraries();
  if (const Words archives = action.stage_archives(); !archives.empty()) {
    action.configuration().set_default({"tmparchives", join_words(archives, ",")});
  }

  extend_class_path(action, "HADOOP_CLASSPATH");
  pass_java_options(action, "HADOOP_CLIENT_OPTS");
}

void move_secret_properties(Words& arguments, std::initializer_list<std::string_view> options,
                            Action& action) {
  for (Assignment& secret : take_secrets(arguments, options, action.program)) {
    action.configuration().set({std::move(secret.name), std::move(secret.value)});
  }
}

bool list_files_for_tasks(Action& action, std::string_view list) {
  if (action.has_own_files()) {
    action.command.add_script("pwc-list-files.sh", embedded::list_files_script)
        .add(std::string(list));
  }
  return action.has_own_files();
}

void configure_client(Action& action, const char* client, const char* site_file) {
  action.command.add_script("pwc-configure.sh", embedded::configure_client_script)
      .add(client)
      .add(site_file);
}

void write_site_file(Action& action, Words includes, const Properties& properties) {
  includes.insert(includes.begin(), site_base);
  write_configuration(action, site_layers, includes, properties);
}

}  // namespace pwc::frontend::oozie::workflow
